/** Arithmetic on unboxed numbers. Other operands, and whatever the notes do not foresee, are the interpreter's. */
import { Tag } from '../../layout.ts';
import type { OpcodeName } from '../../opcodes.ts';
import type { Handler, Handlers, Machine } from '../machine.ts';
import { ANY, Kind, NUMBER, Seen, TEXT } from '../records.ts';
import type { Instruction } from '../source.ts';
import { type Value, within } from '../values.ts';
import { rearrange } from './stack.ts';

/** What an operation is expected to meet and to give. */
interface Guess {
  readonly left: number;
  readonly right: number;
  readonly result: number;
}

const MAX_EXACT_BITS = 53;
const INT_BITS = 32;
/** Their payload is the int that they stand for. */
const INT_LIKE = Kind.int | Kind.boolean | Kind.nullish;

const guessOf = (m: Machine): Guess => ({ left: m.seen(1), right: m.seen(0), result: m.seenResult });
const isWhole = (m: Machine, value: Value): boolean => value.form === 'long' || m.is(value, Kind.int);
const bitsOf = (value: Value): number => (value.form === 'long' ? value.detail : INT_BITS);

export function narrowNumber(m: Machine, depth: number, seen: number): Value {
  const value = m.peek(depth);
  if (value.form === 'long') return value;
  return seen === Kind.int && value.form !== 'float' ? m.narrow(depth, Kind.int) : m.narrowToFloat(depth);
}

/** Takes a float from wasm's stack, as an int if the result has always been one. */
export function takeFloat(m: Machine, seen: number): Value {
  const value = m.take('float', (seen & NUMBER) === Kind.float ? Kind.float : NUMBER);
  return (seen & NUMBER) === Kind.int ? m.narrowValue(value, Kind.int) : value;
}

function takeLong(m: Machine, bits: number, seen: number): Value {
  const value = m.take('long', NUMBER, 'lasting', bits);
  return (seen & NUMBER) === Kind.int ? m.narrowValue(value, Kind.int) : value;
}

function sum(m: Machine, left: Value, right: Value, isAdding: boolean, seen: number): Value {
  const { code } = m;
  const bits = Math.max(bitsOf(left), bitsOf(right)) + 1;
  if (!isWhole(m, left) || !isWhole(m, right) || bits > MAX_EXACT_BITS) {
    m.float(left);
    m.float(right)[isAdding ? 'f64_add' : 'f64_sub']();
    return takeFloat(m, seen);
  }
  if (right.form === 'constant' && left.form !== 'long' && (seen & NUMBER) === Kind.int) {
    const change = isAdding ? right.index : -right.index;
    m.guarded();
    if (change >= 0)
      m.word(left)
        .i32(2 ** 31 - 1 - change)
        .i32_gt_s();
    else
      m.word(left)
        .i32(-(2 ** 31) - change)
        .i32_lt_s();
    m.exitIf();
    m.word(left).i32(change).i32_add();
    return m.take('word', Kind.int);
  }
  m.long(left);
  m.long(right);
  code[isAdding ? 'i64_add' : 'i64_sub']();
  return takeLong(m, bits, seen);
}

function product(m: Machine, left: Value, right: Value, seen: number): Value {
  if (!m.is(left, Kind.int) || !m.is(right, Kind.int) || (seen & NUMBER) !== Kind.int) {
    m.float(left);
    m.float(right).f64_mul();
    return takeFloat(m, seen);
  }
  m.long(left);
  m.long(right).i64_mul();
  const result = takeLong(m, 2 * INT_BITS, seen);
  if ([left, right].some(({ form, index }) => form === 'constant' && index > 0)) return result;
  // Zero times a negative number is -0.
  m.word(result)
    .i32_eqz()
    .if(() => {
      m.word(left);
      m.word(right).i32_or().i32(0).i32_lt_s();
      m.exitIf();
    });
  return result;
}

function quotient(m: Machine, left: Value, right: Value, seen: number): Value {
  m.float(left);
  m.float(right).f64_div();
  return takeFloat(m, seen);
}

function remainder(m: Machine, left: Value, right: Value, seen: number): Value {
  if (!m.is(left, Kind.int) || !m.is(right, Kind.int) || (seen & NUMBER) !== Kind.int) {
    m.float(left);
    m.float(right);
    m.call('remainder');
    return takeFloat(m, seen);
  }
  m.guarded();
  m.word(right).i32_eqz();
  m.exitIf();
  m.word(left);
  m.word(right).i32_rem_s();
  const result = m.take('word', Kind.int);
  m.word(left)
    .i32(0)
    .i32_lt_s()
    .if(() => {
      m.word(result).i32_eqz();
      m.exitIf();
    });
  return result;
}

const OPERATIONS = {
  add: (m: Machine, left: Value, right: Value, seen: number) => sum(m, left, right, true, seen),
  sub: (m: Machine, left: Value, right: Value, seen: number) => sum(m, left, right, false, seen),
  mul: product,
  div: quotient,
  mod: remainder,
};

function calculate(m: Machine, name: keyof typeof OPERATIONS, { left, right, result }: Guess): void {
  if (!within(left | right, NUMBER)) {
    const isText = name === 'add' && (m.is(m.peek(0), TEXT) || m.is(m.peek(1), TEXT));
    m.step(name, isText ? TEXT : ANY);
    return;
  }
  const a = narrowNumber(m, 1, left);
  const b = narrowNumber(m, 0, right);
  m.replace(2, OPERATIONS[name](m, a, b, result));
}

/** Leaves on wasm's stack what ToInt32 makes of a number, or of another operand that `INT_LIKE` covers. */
export function toInt32(m: Machine, value: Value): void {
  const { code } = m;
  if (value.form === 'long') return void code.get(value.index).i32_wrap_i64();
  if (m.is(value, INT_LIKE)) return void m.word(value);
  const fromFloat = () => {
    const whole = m.temporary('f64');
    m.float(value)
      .f64_trunc()
      .tee(whole)
      .f64_abs()
      .f64(2 ** 51)
      .f64_lt()
      .open('if', 'i32');
    code.get(whole);
    m.rounded().else();
    code
      .get(whole)
      .get(whole)
      .f64(2 ** -32)
      .f64_mul()
      .f64_floor()
      .f64(2 ** 32)
      .f64_mul()
      .f64_sub()
      .i32_trunc_sat_f64_u()
      .end();
  };
  if (value.form === 'float' || m.is(value, Kind.float)) fromFloat();
  else m.tag(value).if(fromFloat, () => m.word(value), 'i32');
}

/** Undefined if the operand has been of other kinds. */
export function narrowForBits(m: Machine, depth: 0 | 1): Value | undefined {
  const seen = m.seen(depth);
  if (within(seen, NUMBER)) return seen === Kind.int ? narrowNumber(m, depth, seen) : m.narrow(depth, NUMBER);
  return within(seen, INT_LIKE) ? m.narrow(depth, INT_LIKE) : undefined;
}

const bitwise =
  (operation: 'i32_and' | 'i32_or' | 'i32_xor' | 'i32_shl' | 'i32_shr_s' | 'i32_shr_u'): Handler =>
  (m) => {
    const left = narrowForBits(m, 1);
    const right = narrowForBits(m, 0);
    if (left === undefined || right === undefined) return void m.step();
    toInt32(m, left);
    toInt32(m, right);
    m.code[operation]();
    const isSmall =
      operation !== 'i32_shr_u' || (right.form === 'constant' && right.kinds === Kind.int && right.index & 31);
    if (!isSmall) m.code.i64_extend_i32_u();
    m.replace(2, isSmall ? m.take('word', Kind.int) : takeLong(m, INT_BITS + 1, m.seenResult));
  };

/** Adds one to the top operand, or takes one off, and keeps the old value below it if `keeps`. */
function count(m: Machine, name: OpcodeName, seen: number, result: number): void {
  if (!within(seen, NUMBER)) return void m.step(name);
  const next = sum(m, narrowNumber(m, 0, seen), m.constant(1, Tag.int), name.endsWith('inc'), result);
  m.replace(name.startsWith('post') ? 0 : 1, next);
}

/** The interpreter notes the variable's kinds as the second operand's. */
function guessOfVariable(m: Machine, variable: Value, right: number): Guess {
  const left = m.expected(variable, m.task.feedback.second(m.instruction.pc));
  const isInt = (left | right) === Kind.int && m.canGuess && !(m.flags & Seen.overflowed);
  return { left, right, result: isInt ? Kind.int : (left | right) & Kind.int ? NUMBER : Kind.float };
}

const countVariable =
  (name: 'inc' | 'dec'): Handler =>
  (m, { operand }) => {
    const variable = m.readVariable(operand);
    const { left, result } = guessOfVariable(m, variable, Kind.int);
    m.stack.push(variable);
    count(m, name, left, result);
    m.writeVariable(operand);
  };

/** A string that only the variable has grows in place. */
function appendToVariable(m: Machine, variable: number): void {
  m.narrow(0, TEXT);
  m.narrowValue(m.readVariable(variable), TEXT);
  m.detach(variable);
  m.spill();
  m.code.i32(m.source.realm);
  m.address(m.variablePlace(variable));
  m.boxed(m.peek());
  m.call('appendText');
  m.takeResult();
  m.replace(1);
  if (!m.source.isShared[variable]) m.state.kinds[variable] = TEXT;
}

function addToVariable(m: Machine, { operand }: Instruction): void {
  const variable = m.readVariable(operand);
  const guess = guessOfVariable(m, variable, m.seen(0));
  if (within(guess.left | guess.right, TEXT)) return void appendToVariable(m, operand);
  m.stack.push(variable);
  rearrange(m, 2, [1, 0]);
  calculate(m, 'add', guess);
  m.writeVariable(operand);
}

const binary: Handler = (m, { name }) => calculate(m, name as keyof typeof OPERATIONS, guessOf(m));
const counting: Handler = (m, { name }) => count(m, name, m.seen(0), m.seenResult);

export const ARITHMETIC: Handlers = {
  add: binary,
  sub: binary,
  mul: binary,
  div: binary,
  mod: binary,
  inc: counting,
  dec: counting,
  post_inc: counting,
  post_dec: counting,
  inc_loc: countVariable('inc'),
  dec_loc: countVariable('dec'),
  add_loc: addToVariable,
  and: bitwise('i32_and'),
  or: bitwise('i32_or'),
  xor: bitwise('i32_xor'),
  shl: bitwise('i32_shl'),
  sar: bitwise('i32_shr_s'),
  shr: bitwise('i32_shr_u'),
  not(m) {
    const value = narrowForBits(m, 0);
    if (value === undefined) return void m.step();
    toInt32(m, value);
    m.code.i32(-1).i32_xor();
    m.replace(1, m.take('word', Kind.int));
  },
  neg(m) {
    if (!within(m.seen(0), NUMBER)) return void m.step();
    m.float(narrowNumber(m, 0, m.seen(0))).f64_neg();
    m.replace(1, takeFloat(m, m.seenResult));
  },
  plus(m) {
    if (within(m.seen(0), NUMBER)) narrowNumber(m, 0, m.seen(0));
    else m.step('plus', NUMBER);
  },
};
