/** Variables of the function, of its closure and of the global scope, and what a call starts with. */
import { Context, Frame, JSObject, Tag, VariableReference } from '../../layout.ts';
import type { Handlers, Machine } from '../machine.ts';
import { Param, type Place } from '../operands.ts';
import { ANY, Kind, NUMBER, Seen, STRICT_MODE, UNKNOWN } from '../records.ts';
import type { Instruction } from '../source.ts';
import { type Value, within } from '../values.ts';
import { narrowNumber } from './arithmetic.ts';
import { rearrange } from './stack.ts';

const SpecialObject = { callee: 2, newTarget: 3, home: 4 };
const MAX_LOOK_AHEAD = 600;

function readChecked(m: Machine, variable: number): Value {
  const value = m.readVariable(variable);
  return m.narrowValue(value.form === 'variable' ? value : value.withKinds(UNKNOWN), ANY);
}

/** What has always been a number is checked now, so that it can stay out of the frame. */
function putVariable(m: Machine, variable: number): void {
  const seen = m.seen(0);
  if (within(seen, NUMBER) && m.peek().form !== 'variable' && !m.source.isShared[variable]) narrowNumber(m, 0, seen);
  m.writeVariable(variable);
}

function setVariable(m: Machine, variable: number): void {
  if (m.source.isShared[variable]) rearrange(m, 1, [0, 0]);
  putVariable(m, variable);
  if (!m.source.isShared[variable]) m.push(m.readVariable(variable));
}

/** Whether the block gives a variable its first value before anything could tell that it had none. */
function isSetUnseen(m: Machine, variable: number): boolean {
  const { upcoming } = m;
  const use = upcoming.findLast(
    ({ isOfVariable, operand }, at) => (isOfVariable && operand === variable) || at < upcoming.length - MAX_LOOK_AHEAD,
  );
  return (
    !m.source.isShared[variable] && use?.operand === variable && (use.name === 'put_loc' || use.name === 'set_loc')
  );
}

function placeOfCaptured(m: Machine, index: number): Place {
  m.code
    .get(m.captured)
    .i32_load(index * 4)
    .i32_load(VariableReference.place);
  return [m.take('word', Kind.int).index, 0];
}

function read(m: Machine, [base, offset]: Place, kinds: number): Value {
  m.code.get(base).i64_load(offset);
  return m.take('boxed', kinds, 'fleeting');
}

function getCaptured(m: Machine, index: number, kinds: number, check = (value: Value) => value): void {
  const readAfresh = () => {
    m.code
      .get(m.captured)
      .i32_load(index * 4)
      .i32_load(VariableReference.place)
      .i64_load();
    return check(m.take('boxed', kinds, 'fleeting'));
  };
  m.push(m.repeats.captured(index, readAfresh));
}

function giveUpUnlessSet(m: Machine, value: Value): Value {
  m.guarded();
  m.lacks(value, ANY);
  m.giveUpIf();
  return value.withKinds(ANY);
}

/** A global that is no plain variable reads as uninitialised, and is then looked up. */
function getGlobal(m: Machine, { operand }: Instruction): void {
  if (m.flags & Seen.misguessed) m.step();
  else getCaptured(m, operand, UNKNOWN, (value) => giveUpUnlessSet(m, value));
}

function putGlobal(m: Machine, { operand }: Instruction): void {
  if (m.flags & Seen.misguessed) return void m.step();
  const place = placeOfCaptured(m, operand);
  giveUpUnlessSet(m, read(m, place, UNKNOWN));
  m.code
    .get(m.captured)
    .i32_load(operand * 4)
    .i32_load8_u(VariableReference.isConstant);
  m.giveUpIf();
  m.assignCaptured(place, ANY);
}

function pushThis(m: Machine): void {
  const { code } = m;
  if (m.flags & Seen.misguessed) return void m.step();
  code.get(Param.this);
  const value = m.take('boxed', ANY);
  if (m.source.mode & STRICT_MODE) return void m.push(value);
  m.guarded();
  m.lacks(value, Kind.object).if(() => {
    m.lacks(value, Kind.nullish);
    m.giveUpIf();
    code
      .i32(0)
      .i64_load(m.source.realm + Context.global)
      .set(value.index);
  });
  m.push(value.withKinds(Kind.object));
}

function pushSpecialObject(m: Machine, { operand }: Instruction): void {
  const { code } = m;
  if (operand < SpecialObject.callee || operand > SpecialObject.home) return void m.step();
  code.get(m.frame[0]).i32_load(operand === SpecialObject.newTarget ? Frame.newTarget : Frame.function);
  if (operand === SpecialObject.home) code.i32_load(JSObject.home);
  const object = m.take('word', Kind.object, 'fleeting');
  if (operand === SpecialObject.callee) return void m.push(object);
  m.boxed(object);
  m.high(Tag.undefined).get(object.index).select();
  m.push(m.take('boxed', Kind.object | Kind.nullish, 'fleeting'));
}

export const VARIABLES: Handlers = {
  get_loc: (m, { operand }) => m.push(m.readVariable(operand)),
  put_loc: (m, { operand }) => putVariable(m, operand),
  set_loc: (m, { operand }) => setVariable(m, operand),
  get_loc_check: (m, { operand }) => m.push(readChecked(m, operand)),
  get_loc_checkthis: (m, { operand }) => m.push(readChecked(m, operand)),
  put_loc_check(m, { operand }) {
    readChecked(m, operand);
    putVariable(m, operand);
  },
  set_loc_check(m, { operand }) {
    readChecked(m, operand);
    setVariable(m, operand);
  },
  put_loc_check_init(m, { operand }) {
    const value = m.readVariable(operand);
    m.narrowValue(value.form === 'variable' ? value : value.withKinds(UNKNOWN), Kind.internal);
    m.writeVariable(operand);
  },
  set_loc_uninitialized(m, { operand }) {
    if (isSetUnseen(m, operand)) return;
    m.push(m.constant(0, Tag.uninitialized));
    m.writeVariable(operand);
  },
  close_loc(m, { operand }) {
    const [base, references] = m.slotPlace(m.source.stackSize);
    m.code
      .get(base)
      .i32_load(references + m.source.referenceOf(operand) * 4)
      .if(() => {
        m.address(m.frame).i32(m.source.codeAddress + m.instruction.pc);
        m.address(m.slotPlace(0)).call(m.imports.step('close_loc')).drop();
      });
    m.commit();
  },

  get_var_ref: (m, { operand }) => getCaptured(m, operand, ANY),
  get_var_ref_check: (m, { operand }) => getCaptured(m, operand, UNKNOWN, (value) => m.narrowValue(value, ANY)),
  put_var_ref: (m, { operand }) => m.assignCaptured(placeOfCaptured(m, operand), UNKNOWN),
  set_var_ref(m, { operand }) {
    rearrange(m, 1, [0, 0]);
    m.assignCaptured(placeOfCaptured(m, operand), UNKNOWN);
  },
  put_var_ref_check(m, { operand }) {
    const place = placeOfCaptured(m, operand);
    m.narrowValue(read(m, place, UNKNOWN), ANY);
    m.assignCaptured(place, ANY);
  },
  put_var_ref_check_init(m, { operand }) {
    const place = placeOfCaptured(m, operand);
    m.narrowValue(read(m, place, UNKNOWN), Kind.internal);
    m.assignCaptured(place, Kind.internal);
  },
  get_var: getGlobal,
  get_var_undef: getGlobal,
  put_var: putGlobal,

  push_this: pushThis,
  special_object: pushSpecialObject,
};
