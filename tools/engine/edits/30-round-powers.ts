/**
 * The C library's `pow` is off by one in the last place for a tenth of its inputs, such as `10 ** -5`. Node 24's is
 * almost always the nearest double.
 *
 * In C: `pow` keeps its special cases, and otherwise works out e^(y log x) in pairs of doubles, which hold about 68
 * bits of the logarithm. With x = 2^k m and c = i/128 near 1/m, log x = k log 2 - log c + log(1 + r), where r = mc - 1
 * is small. With z = (128 e + j) log(2)/128 + t, e^z = 2^e 2^(j/128) e^t. Tables hold log c and 2^(j/128).
 */
import type { WatModule } from '../wat.ts';

const STEPS = 128;
/** The values of i, for m from the root of a half to the root of two. */
const [FIRST_STEP, LAST_STEP] = [90, 182];
const ROOT_OF_HALF = '0x3fe6a09e00000000';

/** The tables are worked out in fixed point, where this is one. */
const ONE = 1n << 160n;

/** log(a/b), from the series of 2 atanh((a - b)/(a + b)). */
function logarithm(a: bigint, b: bigint): bigint {
  let sum = 0n;
  let power = (ONE * (a - b)) / (a + b);
  for (let n = 1n; power !== 0n; n += 2n) {
    sum += (2n * power) / n;
    power = (power * (a - b) ** 2n) / (a + b) ** 2n;
  }
  return sum;
}

function exponential(x: bigint): bigint {
  let sum = 0n;
  for (let n = 1n, term = ONE; term !== 0n; term = (term * x) / ONE / n++) sum += term;
  return sum;
}

/** A pair of doubles whose sum is `x`. The first has only `bits` places after the point, so small multiples are exact. */
function pairOf(x: bigint, bits: bigint): [number, number] {
  const high = (x / (ONE >> bits)) * (ONE >> bits);
  return [Number(high) / Number(ONE), Number(x - high) / Number(ONE)];
}

type Float = string | number;
const float = (x: Float): string => (typeof x === 'number' ? `(f64.const ${x})` : x);
const chain =
  (operation: string) =>
  (...terms: Float[]): string =>
    terms.map(float).reduce((left, right) => `(f64.${operation} ${left} ${right})`);
const [add, sub, mul] = [chain('add'), chain('sub'), chain('mul')];
const set = (name: string, x: Float): string => `(local.set $${name} ${float(x)})`;
const polynomial = (x: string, coefficients: number[]): string =>
  coefficients.map(float).reduceRight((rest, coefficient) => add(coefficient, mul(x, rest)));

/** The first 26 bits of a double. The product of two such is exact. */
const head = (x: string): string =>
  `(f64.reinterpret_i64 (i64.and (i64.reinterpret_f64 ${x}) (i64.const ${-(2 ** 27)})))`;
const powerOfTwo = (exponent: string): string =>
  `(f64.reinterpret_i64 (i64.shl (i64.extend_i32_u (i32.add ${exponent} (i32.const 1023))) (i64.const 52)))`;

/** Adds to the pair `%high`, `%low`, and keeps in `%low` what the rounding of `%high` loses. */
const accumulate = (term: string): string => `
  ${set('term', term)} ${set('before', '%high')} ${set('high', add('%before', '%term'))}
  ${set('taken', sub('%high', '%before'))}
  ${set('low', add('%low', add(sub('%before', sub('%high', '%taken')), sub('%term', '%taken'))))}`;

export const test = ['test/engine/numbers.test.js', 'a power is the nearest double'];

export function apply(module: WatModule): void {
  const LOG_2 = logarithm(2n, 1n);
  const table = (from: number, to: number, entry: (index: bigint) => number[]) => {
    const pairs = Array.from({ length: to - from }, (_, index) => entry(BigInt(from + index)));
    return module.addData(new Uint8Array(new Float64Array(pairs.flat()).buffer)) - 16 * from;
  };
  const logs = table(FIRST_STEP, LAST_STEP, (i) => pairOf(logarithm(BigInt(STEPS), i), 42n));
  const powers = table(0, STEPS, (j) => pairOf(exponential((j * LOG_2) / BigInt(STEPS)), 25n));
  const entry = (address: number, half: number) => `(f64.load offset=${address + 8 * half} %index)`;
  const [log2High, log2Low] = pairOf(LOG_2, 42n);
  const [stepHigh, stepLow] = pairOf(LOG_2 / BigInt(STEPS), 42n);

  const logOfX = `
    (if (f64.lt %x ${float(2 ** -1022)}) (then ${set('x', mul('%x', 2 ** 52))} ${set('k', -52)}))
    (local.set $bits (i64.shr_s (i64.sub (i64.reinterpret_f64 %x) (i64.const ${ROOT_OF_HALF})) (i64.const 52)))
    ${set('k', add('%k', '(f64.convert_i64_s %bits)'))}
    ${set('x', '(f64.reinterpret_i64 (i64.sub (i64.reinterpret_f64 %x) (i64.shl %bits (i64.const 52))))')}
    ${set('c', `(f64.nearest (f64.div ${float(STEPS)} %x))`)}
    (local.set $index (i32.shl (i32.trunc_sat_f64_s %c) (i32.const 4)))
    ${set('c', mul('%c', 1 / STEPS))}
    ${set('r', add(sub(mul(head('%x'), '%c'), 1), mul(sub('%x', head('%x')), '%c')))}
    ${set('high', add(mul('%k', log2High), entry(logs, 0)))}
    ${set('low', add(mul('%k', log2Low), entry(logs, 1)))}
    ${accumulate('%r')}
    ${accumulate(mul(head('%r'), head('%r'), -0.5))}
    ${set('low', add('%low', mul(sub('%r', head('%r')), add('%r', head('%r')), -0.5)))}
    ${accumulate(
      mul(
        '%r',
        '%r',
        '%r',
        polynomial(
          '%r',
          [3, -4, 5, -6, 7, -8, 9].map((n) => 1 / n),
        ),
      ),
    )}`;

  const timesY = `
    ${set('low', add(mul(sub('%y', head('%y')), head('%high')), mul('%y', add(sub('%high', head('%high')), '%low'))))}
    ${set('high', mul(head('%y'), head('%high')))}`;

  const exponentialOfPair = `
    ${set('k', `(f64.nearest ${mul(add('%high', '%low'), STEPS / Math.LN2)})`)}
    (local.set $index (i32.shl (i32.and (i32.trunc_sat_f64_s %k) (i32.const ${STEPS - 1})) (i32.const 4)))
    (local.set $exponent (i32.shr_s (i32.trunc_sat_f64_s %k) (i32.const ${Math.log2(STEPS)})))
    ${set('high', sub('%high', mul('%k', stepHigh)))}
    ${set('term', sub('%low', mul('%k', stepLow)))}
    ${set('r', add('%high', '%term'))}
    ;; e^r - 1 is its head, and then %c.
    ${set(
      'c',
      add(
        add(sub('%high', head('%r')), '%term'),
        mul(
          '%r',
          '%r',
          polynomial(
            '%r',
            [2, 6, 24, 120, 720].map((n) => 1 / n),
          ),
        ),
      ),
    )}
    ${set('high', entry(powers, 0))}
    ${set('low', add(mul('%high', '%c'), mul(entry(powers, 1), add(add(head('%r'), '%c'), 1))))}
    ${accumulate(mul('%high', head('%r')))}`;

  const floats = 'sign k c r high low term before taken'.replace(/\w+/g, '(local $$$& f64)');
  module.replace(
    'pow',
    `(param $x f64) (param $y f64) (result f64) ${floats} (local $bits i64) (local $index i32) (local $exponent i32)
    (if (f64.eq %y (f64.const 2)) (then (return ${mul('%x', '%x')})))
    (if (i32.eqz (i32.and (f64.lt (f64.abs %y) ${float(2 ** 63)})
        (i32.and (f64.lt (f64.abs %x) (f64.const inf))
          (i32.or (f64.gt %x (f64.const 0)) (i32.and (f64.lt %x (f64.const 0)) (f64.eq (f64.nearest %y) %y))))))
      (then (return (call $pow.original %x %y))))
    (if (f64.eq %y (f64.const 0.5)) (then (return (f64.sqrt %x))))
    ${set('sign', `(select (f64.copysign (f64.const 1) %x) (f64.const 1) (i32.and (i32.wrap_i64 (i64.trunc_sat_f64_s %y)) (i32.const 1)))`)}
    ${set('x', '(f64.abs %x)')}
    ${logOfX}
    ${timesY}
    (if (f64.gt (f64.abs %high) (f64.const 750))
      (then (return ${mul('%sign', '(select (f64.const inf) (f64.const 0) (f64.gt %high (f64.const 0)))')})))
    ${exponentialOfPair}
    (if (i32.gt_s %exponent (i32.const 0))
      (then (return ${mul(add('%high', '%low'), powerOfTwo('(i32.sub %exponent (i32.const 64))'), 2 ** 64, '%sign')})))
    ;; Scaled so that the smallest normal number is 1. Adding that to one below it rounds once, and at the right place.
    ${set('c', powerOfTwo('(i32.add %exponent (i32.const 1022))'))}
    ${set('high', mul('%high', '%c'))} ${set('low', mul('%low', '%c'))}
    ${set('c', '(f64.convert_i32_u (f64.lt %high (f64.const 1)))')}
    ${accumulate('%c')}
    ${mul(sub(add('%high', '%low'), '%c'), 2 ** -1022, '%sign')}`,
  );
}
