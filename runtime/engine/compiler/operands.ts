/** Writes the wasm that reads, tests, boxes and counts values. Each reading method leaves one value on wasm's stack. */
import { FLOAT_TAG_BIAS, Tag, VALUE_SIZE } from '../layout.ts';
import { Code, type Local } from '../wasm/code.ts';
import type { Helper } from './helpers.ts';
import type { Imports } from './imports.ts';
import { COUNTED, FIRST_TAG, Kind, NUMBER, TAG_KINDS, UNKNOWN } from './records.ts';
import type { Source } from './source.ts';
import { type Form, formFor, type Hold, kindOfTag, State, tagOfKinds, Value, within } from './values.ts';

/** The parameters of a compiled function. */
export const Param = { callee: 0, this: 1, argc: 2, argv: 3, newTarget: 4, count: 5 } as const;

/** An address, as a local and an offset. */
export type Place = readonly [Local, number];
type LocalType = 'i32' | 'i64' | 'f64';

const TYPE_OF_FORM = { boxed: 'i64', long: 'i64', word: 'i32', float: 'f64' } as const;
/** Adding this leaves the nearest whole number in the low bits of a float, sooner than a conversion would. */
const ROUNDING_BIAS = 2 ** 52 + 2 ** 51;

/** They run no guest code, move no element and give no object another shape. */
const LEAVES_OBJECTS_ALONE = new Set<Helper>([
  'destroy',
  'destroyObject',
  'checkShape',
  'findField',
  'findFieldUncached',
  'findStringField',
  'findWritableField',
  'findPrivateField',
  'findKeyed',
  'findWritableKeyed',
  'hasTypedLength',
  'isInstance',
  'stringEquals',
  'strictEquals',
  'isTruthy',
  'typeOf',
  'remainder',
]);

const wideConstants = new Map<number, Uint8Array>();
const tagSets = new Map<number, number>();

/** A bit for each tag from `FIRST_TAG` on that values of these kinds have. */
function tagSetOf(kinds: number): number {
  let set = tagSets.get(kinds);
  set ??= TAG_KINDS.reduce((bits, kind, index) => (kind & kinds ? bits | (1 << index) : bits), 0);
  tagSets.set(kinds, set);
  return set;
}

export class Operands {
  readonly code = new Code(Param.count);
  readonly source: Source;
  readonly imports: Imports;
  state = new State([], [], []);
  frame!: Place;
  arguments!: Place;
  /** The variables after the arguments, then the operand stack, then the references to captured variables. */
  variables!: Place;
  localCount: number = Param.count;
  /** For use between two instructions of wasm that nothing else is written between. */
  readonly scratch = this.local('i32');
  readonly #count = this.local('i32');
  readonly #pools: Record<LocalType, Local[]> = { i32: [], i64: [], f64: [] };
  /** For each local, the last round in which it held something. */
  readonly #busy: number[] = [];
  #round = 1;
  readonly #numbers: Local[] = [];
  #lastId = 0;

  constructor(source: Source, imports: Imports) {
    this.source = source;
    this.imports = imports;
  }

  local(type: LocalType): Local {
    this.localCount++;
    return this.code.local(type);
  }

  /** Frees every temporary local but those of these values. */
  keepOnly(...lists: (readonly Value[])[]): void {
    this.#round++;
    for (const values of lists) for (const value of values) if (value.isLocal) this.#busy[value.index] = this.#round;
  }

  temporary(type: LocalType): Local {
    const pool = this.#pools[type];
    const free = pool.find((each) => this.#busy[each] !== this.#round);
    const local = free ?? this.local(type);
    if (free === undefined) pool.push(local);
    this.#busy[local] = this.#round;
    return local;
  }

  newValue(form: Form, index: number, kinds: number, hold: Hold, detail?: number): Value {
    return new Value(++this.#lastId, form, index, kinds, hold, detail);
  }

  fresh(form: keyof typeof TYPE_OF_FORM, kinds: number, hold: Hold = 'lasting', detail?: number): Value {
    return this.newValue(form, this.temporary(TYPE_OF_FORM[form]), kinds, hold, detail);
  }

  /** Takes what is on wasm's stack. */
  take(form: keyof typeof TYPE_OF_FORM, kinds: number, hold?: Hold, detail?: number): Value {
    const value = this.fresh(form, kinds, hold, detail);
    this.code.set(value.index);
    return value;
  }

  constant(payload: number, tag: number): Value {
    return this.newValue('constant', payload, kindOfTag(tag), 'lasting', tag);
  }

  kindsOf(value: Value): number {
    return value.form === 'variable' ? (this.state.kinds[value.index] as number) : value.kinds;
  }

  is(value: Value, kinds: number): boolean {
    return within(this.kindsOf(value), kinds);
  }

  isCounted(value: Value): boolean {
    return (this.kindsOf(value) & COUNTED) !== 0;
  }

  variablePlace(variable: number): Place {
    const { argumentCount } = this.source;
    const [base, offset] = variable < argumentCount ? this.arguments : this.variables;
    return [base, offset + (variable < argumentCount ? variable : variable - argumentCount) * VALUE_SIZE];
  }

  slotPlace(position: number): Place {
    return this.variablePlace(this.source.variableCount + position);
  }

  /** The local that has a variable's value while it is of these kinds, which are a number's. */
  numberLocal(variable: number, kinds: number): Local {
    const isInt = kinds === Kind.int;
    const key = variable * 2 + Number(isInt);
    this.#numbers[key] ??= this.local(isInt ? 'i32' : 'f64');
    return this.#numbers[key];
  }

  address([base, offset]: Place): Code {
    return offset === 0 ? this.code.get(base) : this.code.get(base).i32(offset).i32_add();
  }

  /** Reads the word at a fixed address. */
  wordAt(address: number): Code {
    return this.code.i32(0).i32_load(address);
  }

  call(helper: Helper): Code {
    if (!LEAVES_OBJECTS_ALONE.has(helper)) this.state.forgetAll();
    return this.code.call(this.imports.helper(helper));
  }

  /** A 64-bit constant whose low word is zero. */
  high(word: number): Code {
    let bytes = wideConstants.get(word);
    if (bytes === undefined) {
      bytes = new Code().i64(BigInt(word) << 32n).out.view();
      wideConstants.set(word, bytes);
    }
    this.code.out.bytes(bytes);
    return this.code;
  }

  #placeOf(value: Value): Place {
    return value.form === 'slot' ? this.slotPlace(value.index) : this.variablePlace(value.index);
  }

  /** A float that its variable's place does not have yet is read from its local. */
  #atHand(value: Value): Value {
    if (value.form !== 'variable' || !this.state.unwritten.includes(value.index)) return value;
    const kinds = this.kindsOf(value);
    return kinds === Kind.int ? value : value.movedTo('float', this.numberLocal(value.index, kinds), kinds);
  }

  /** The float in a local, rounded and cut to 32 bits. Right only below 2 ** 51. */
  rounded(): Code {
    return this.code.f64(ROUNDING_BIAS).f64_add().i64_reinterpret_f64().i32_wrap_i64();
  }

  /** Whether a float or a long is an int too, which it leaves in `int`. */
  fitsInt(value: Value, int: Local): Code {
    const { code } = this;
    if (value.form === 'long')
      return code.get(value.index).i32_wrap_i64().tee(int).i64_extend_i32_s().get(value.index).i64_eq();
    this.float(value);
    this.rounded().tee(int).f64_convert_i32_s().i64_reinterpret_f64();
    return this.float(value).i64_reinterpret_f64().i64_eq();
  }

  boxed(operand: Value): Code {
    const { code } = this;
    const value = this.#atHand(operand);
    const { form, index } = value;
    if (form === 'boxed') return code.get(index);
    if (form === 'constant') {
      if (index === 0 && value.kinds !== Kind.float) return this.high(value.detail);
      return code.i64(value.detail === Tag.int ? index >>> 0 : (BigInt(value.detail) << 32n) | BigInt(index >>> 0));
    }
    if (form === 'word' || (form === 'variable' && this.kindsOf(value) === Kind.int)) {
      const tag = tagOfKinds(this.kindsOf(value)) as number;
      this.word(value).i64_extend_i32_u();
      return tag === Tag.int ? code : this.high(tag).i64_or();
    }
    if (form === 'float' || form === 'long') {
      const mayBeInt = (value.kinds & Kind.int) !== 0;
      this.float(value).i64_reinterpret_f64();
      this.high(FLOAT_TAG_BIAS).i64_sub();
      if (!mayBeInt) return code;
      this.fitsInt(value, this.scratch).set(this.#count);
      return code.get(this.scratch).i64_extend_i32_u().get(this.#count).i32_eqz().select();
    }
    const [base, offset] = this.#placeOf(value);
    return code.get(base).i64_load(offset);
  }

  /** The payload: an int, a boolean or a pointer. */
  word(operand: Value): Code {
    const { code } = this;
    const value = this.#atHand(operand);
    const { form, index } = value;
    if (form === 'word') return code.get(index);
    if (form === 'constant') return code.i32(index);
    if (value.isLocal) return this.boxed(value).i32_wrap_i64();
    if (form === 'variable' && this.kindsOf(value) === Kind.int) return code.get(this.numberLocal(index, Kind.int));
    const [base, offset] = this.#placeOf(value);
    return code.get(base).i32_load(offset);
  }

  tag(value: Value): Code {
    const known = value.form === 'constant' ? value.detail : tagOfKinds(this.kindsOf(value));
    if (known !== undefined) return this.code.i32(known);
    if (this.#atHand(value).isLocal) return this.boxed(value).i64(32).i64_shr_u().i32_wrap_i64();
    const [base, offset] = this.#placeOf(value);
    return this.code.get(base).i32_load(offset + 4);
  }

  /** For a value that is known to be a number. */
  float(value: Value): Code {
    const { code } = this;
    const kinds = this.kindsOf(value);
    if (value.form === 'float') return code.get(value.index);
    if (value.form === 'long') return code.get(value.index).f64_convert_i64_s();
    if (value.form === 'variable' && kinds !== Kind.int) return code.get(this.numberLocal(value.index, kinds));
    return this.unboxFloat(value, kinds);
  }

  /** `otherwise` gets on wasm's stack whether the value is no number after all. */
  unboxFloat(value: Value, kinds: number, otherwise?: () => void): Code {
    const fromInt = () => this.word(value).f64_convert_i32_s();
    const fromFloat = () => {
      if (otherwise !== undefined) {
        this.code.get(this.scratch).i32(FIRST_TAG).i32_sub().i32(TAG_KINDS.length).i32_lt_u();
        otherwise();
      }
      this.boxed(value);
      return this.high(FLOAT_TAG_BIAS).i64_add().f64_reinterpret_i64();
    };
    if (kinds !== NUMBER) return kinds === Kind.int ? fromInt() : fromFloat();
    return this.tag(value).tee(this.scratch).if(fromFloat, fromInt, 'f64');
  }

  /** For an int or a long. */
  long(value: Value): Code {
    return value.form === 'long' ? this.code.get(value.index) : this.word(value).i64_extend_i32_s();
  }

  as(value: Value, form: Form): Code {
    if (form === 'word') return this.word(value);
    return form === 'float' ? this.float(value) : this.boxed(value);
  }

  /** The same value in a local of its own. */
  copyOf(value: Value): Value {
    const kinds = this.kindsOf(value);
    const form = formFor(kinds);
    const local = this.temporary(TYPE_OF_FORM[form]);
    this.as(value, form).set(local);
    return value.movedTo(form, local, kinds, value.form === 'variable' ? 'fleeting' : value.hold);
  }

  /** Whether the value is of none of these kinds. */
  lacks(value: Value, kinds: number): Code {
    const { code } = this;
    const known = this.kindsOf(value);
    if (within(known, kinds) || (known & kinds) === 0) return code.i32(within(known, kinds) ? 0 : 1);
    const allowsFloat = (kinds & Kind.float) !== 0;
    if (kinds === NUMBER) {
      this.tag(value).tee(this.scratch).i32(FIRST_TAG).i32_sub().i32(TAG_KINDS.length).i32_lt_u();
      return code.get(this.scratch).i32(Tag.int).i32_ne().i32_and();
    }
    // Floats have most tags, so the test is for the side without them.
    const set = tagSetOf(allowsFloat ? UNKNOWN & ~kinds : kinds);
    const first = 31 - Math.clz32(set & -set);
    const count = 32 - Math.clz32(set) - first;
    this.tag(value);
    if (count === 1) return allowsFloat ? code.i32(FIRST_TAG + first).i32_eq() : code.i32(FIRST_TAG + first).i32_ne();
    code.i32(FIRST_TAG + first).i32_sub();
    if (set >>> first === (1 << count) - 1)
      return allowsFloat ? code.i32(count).i32_lt_u() : code.i32(count).i32_ge_u();
    code.tee(this.scratch).i32(count).i32_lt_u();
    code
      .i32(set >>> first)
      .get(this.scratch)
      .i32_shr_u()
      .i32_and();
    return allowsFloat ? code : code.i32_eqz();
  }

  #ifCounted(value: Value, write: () => void): void {
    if (!this.isCounted(value)) return;
    if (this.is(value, COUNTED & ~Kind.other)) write();
    else this.tag(value).i32(FIRST_TAG).i32_ge_u().if(write);
  }

  retain(value: Value): void {
    this.#ifCounted(value, () =>
      this.word(value).tee(this.scratch).get(this.scratch).i32_load().i32(1).i32_add().i32_store(),
    );
  }

  release(value: Value): void {
    const { code, scratch } = this;
    const isObject = (this.kindsOf(value) & COUNTED) === Kind.object;
    this.#ifCounted(value, () => {
      this.word(value).tee(scratch).i32_load().i32(1).i32_sub().tee(this.#count).open('if');
      code.get(scratch).get(this.#count).i32_store().else();
      if (isObject) code.get(scratch);
      else this.boxed(value);
      this.call(isObject ? 'destroyObject' : 'destroy').end();
    });
  }

  store([base, offset]: Place, value: Value): void {
    this.code.get(base);
    this.boxed(value).i64_store(offset);
  }
}
