/**
 * In a radix that is no power of two the standard leaves a fraction's last digits open, and the engine's differed from
 * V8's half the time, as in `Math.random().toString(36)`.
 *
 * In C: for such a number, `js_dtoa2` multiplies the fraction by the radix, in doubles, for each digit. It stops once
 * what is left is within half the distance to the next double, and rounds the last digit.
 */
import { withRoom } from '../snippets.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** Room for a sign and 34 digits of radix 3, then the point, then the fraction. The host prints smaller numbers. */
const [POINT, ROOM] = [40, 96];
const SMALLEST = 2 ** -20;

export const test = ['test/engine/numbers.test.js', 'a number has the digits that V8 gives it in every radix'];

export function apply(module: WatModule): void {
  const scale = (name: string) => `(local.set $${name} (f64.mul %${name} (f64.convert_i32_u %radix)))`;
  const putBefore = (byte: string) => `(i32.store8 (local.tee $start (i32.sub %start (i32.const 1))) ${byte})`;
  const character = (digit: string) =>
    `(i32.load8_u (i32.add (i32.const "0123456789abcdefghijklmnopqrstuvwxyz") ${digit}))`;
  module.add(`
    (func $printFraction (param $ctx i32) (param $number f64) (param $radix i32) (result i64)
      (local $frame i32) (local $start i32) (local $end i32) (local $digit i32) (local $whole i64) (local $text i64)
      (local $rest f64) (local $margin f64)
      (local.set $rest (f64.abs %number))
      (local.set $margin (f64.mul (f64.const 0.5)
        (f64.sub (f64.reinterpret_i64 (i64.add (i64.reinterpret_f64 %rest) (i64.const 1))) %rest)))
      (local.set $whole (i64.trunc_sat_f64_u %rest))
      (local.set $rest (f64.sub %rest (f64.trunc %rest)))
      ${withRoom(
        'frame',
        ROOM,
        `;; The digits of the fraction, as numbers. \`end\` is at the last.
        (local.set $end (local.tee $start (i32.add %frame (i32.const ${POINT}))))
        (block $done (loop $next
          ${scale('rest')} ${scale('margin')} ${increase('end', 1)}
          (i32.store8 %end (local.tee $digit (i32.trunc_sat_f64_u %rest)))
          (local.set $rest (f64.sub %rest (f64.trunc %rest)))
          (br_if $next (i32.and (f64.ge %rest %margin) (i32.eqz (local.tee $digit
            (i32.and (f64.gt (f64.add %rest %margin) (f64.const 1))
              (i32.or (f64.gt %rest (f64.const 0.5)) (i32.and (f64.eq %rest (f64.const 0.5)) %digit)))))))
          (br_if $done (i32.eqz %digit))
          (loop $carry
            (if (i32.eq %end %start) (then (local.set $whole (i64.add %whole (i64.const 1))) ${increase('end', -1)} (br $done)))
            (i32.store8 %end (local.tee $digit (i32.add (i32.load8_u %end) (i32.const 1))))
            (if (i32.eq %digit %radix) (then ${increase('end', -1)} (br $carry))))))
        (local.set $digit %end)
        (loop $spell (if (i32.gt_u %digit %start) (then
          (i32.store8 %digit ${character('(i32.load8_u %digit)')}) ${increase('digit', -1)} (br $spell))))
        (i32.store8 %start (i32.const ${'.'.charCodeAt(0)}))
        (loop $divide
          ${putBefore(character('(i32.wrap_i64 (i64.rem_u %whole (i64.extend_i32_u %radix)))'))}
          (br_if $divide (i64.ne (local.tee $whole (i64.div_u %whole (i64.extend_i32_u %radix))) (i64.const 0))))
        (if (f64.lt %number (f64.const 0)) (then ${putBefore(`(i32.const ${'-'.charCodeAt(0)})`)}))
        (local.set $text (call $js_new_string8_len %ctx %start (i32.sub (i32.add %end (i32.const 1)) %start)))`,
      )}
      %text)`);
  module.prepend(
    'js_dtoa2',
    `(if (i32.and (i32.ne %radix (i32.const 10)) (i32.gt_u (i32.popcnt %radix) (i32.const 1))) (then
      (if (i32.and (f64.gt (f64.abs %number) (f64.const ${SMALLEST})) (f64.ne (f64.trunc %number) %number))
        (then (return (call $printFraction %ctx %number %radix))))))`,
  );
}
