/** Calls. The arguments stay in the caller's slots, and the callee borrows them. */
import { Bytecode, ClassId, Frame, JSObject, Tag } from '../../layout.ts';
import type { Handlers, Machine } from '../machine.ts';
import { Kind, Seen } from '../records.ts';
import type { Instruction } from '../source.ts';
import { inlineFunction } from './inlining.ts';
import { guardNative, inlineNative, nativeAt } from './natives.ts';

/** Calls the operand `calleeDepth` down with the top `count`. There are `operands` in all. */
function invoke(
  m: Machine,
  calleeDepth: number,
  thisDepth: number | undefined,
  count: number,
  operands: number,
  isNative: boolean,
): void {
  const { code } = m;
  m.narrow(calleeDepth, Kind.object);
  m.spill();
  const callee = m.peek(calleeDepth);
  m.word(callee);
  if (thisDepth === undefined) m.high(Tag.undefined);
  else m.boxed(m.peek(thisDepth));
  code.i32(count);
  m.address(m.slotPlace(m.stack.length - count));
  if (isNative) m.call('callNative');
  else {
    code.i32(0);
    m.word(callee).tee(m.scratch).i32_load16_u(JSObject.classId).i32(ClassId.function).i32_eq().open('if', 'i32');
    code.get(m.scratch).i32_load(JSObject.payload).i32_load16_u(Bytecode.compiled).else().i32(0).end();
    code.call_indirect(m.imports.compiled, 0);
  }
  m.replace(operands, m.takeResult());
}

const isNativeHere = (m: Machine): boolean => (m.flags & Seen.calleeMask) > Seen.manyCallees;

const inline = (m: Machine, count: number, isMethod: boolean): boolean =>
  (m.flags & Seen.calleeMask) === Seen.bytecode ? inlineFunction(m, count, isMethod) : inlineNative(m, count, isMethod);

function call(m: Machine, { operand: count }: Instruction): void {
  if (!inline(m, count, false)) invoke(m, count, undefined, count, count + 1, isNativeHere(m));
}

function callMethod(m: Machine, { operand: count }: Instruction): void {
  if (nativeAt(m) === 'call' && count > 0) {
    guardNative(m, count);
    invoke(m, count + 1, count - 1, count - 1, count + 2, false);
  } else if (!inline(m, count, true)) invoke(m, count, count + 1, count, count + 2, isNativeHere(m));
}

function construct(m: Machine, { operand: count }: Instruction): void {
  m.narrow(count, Kind.object);
  m.narrow(count + 1, Kind.object);
  m.spill();
  m.code.i32(m.source.realm);
  m.word(m.peek(count + 1));
  m.word(m.peek(count)).i32(count);
  m.address(m.slotPlace(m.stack.length - count)).i32(m.cache);
  m.call('construct');
  m.replace(count + 2, m.takeResult(Kind.object));
}

export const CALLS: Handlers = {
  call,
  tail_call: call,
  call_method: callMethod,
  tail_call_method: callMethod,
  call_constructor: construct,
  fclosure: (m) => m.step(undefined, Kind.object),
  fclosure8: (m) => m.step(undefined, Kind.object),
  check_ctor(m) {
    m.guarded();
    m.code.get(m.frame[0]).i32_load(Frame.newTarget).i32_eqz();
    m.exitIf();
  },
  check_ctor_return(m) {
    const result = m.peek();
    m.guarded();
    m.lacks(result, Kind.object);
    const givesThis = m.take('word', Kind.boolean);
    m.tag(result).i32(Tag.undefined).i32_ne().get(givesThis.index).i32_and();
    m.exitIf();
    m.push(givesThis);
  },
};
