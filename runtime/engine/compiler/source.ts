/** Copies what the compiler needs of a function out of guest memory, which may hold anything. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode, BytecodeFlag, Runtime, Tag, Text, VALUE_SIZE, VariableDefinition } from '../layout.ts';
import { OPCODES, type Opcode, type OpcodeName } from '../opcodes.ts';
import { NATIVES, type Native } from './helpers.ts';
import { MAX_TRACKED_VARIABLES, Root, SITE_DEPTH_BITS } from './records.ts';

/** The function is left to the interpreter. */
export class Refusal extends Error {}

export function check(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Refusal(problem);
}

export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export interface Instruction {
  readonly pc: number;
  readonly next: number;
  readonly opcode: Opcode;
  /** The long form's name, where the opcode is a short form. Arguments count as the first variables. */
  readonly name: OpcodeName;
  readonly operand: number;
  /** Where it may jump, or -1. */
  readonly target: number;
  readonly pops: number;
  readonly pushes: number;
  /** Whether the operand is a variable. */
  readonly isOfVariable: boolean;
}

export interface Source {
  readonly address: Pointer;
  readonly codeAddress: Pointer;
  readonly codeLength: number;
  readonly runtime: Pointer;
  readonly realm: Pointer;
  readonly characters: Pointer;
  /** By how a note names them. */
  readonly natives: ReadonlyMap<number, Native>;
  readonly mode: number;
  readonly isSuspendable: boolean;
  readonly isAsync: boolean;
  /** Whether it reads or writes a variable of its closure or of the global scope. */
  readonly usesCaptured: boolean;
  readonly argumentCount: number;
  /** With the arguments. */
  readonly variableCount: number;
  readonly stackSize: number;
  readonly referenceCount: number;
  readonly instructions: readonly Instruction[];
  /** Whether anything but the function's own instructions can reach each variable. */
  readonly isShared: readonly boolean[];
  /** The place of a captured variable's reference in the frame. */
  referenceOf(variable: number): number;
  constant(index: number): [payload: number, tag: number];
  /** The string that an atom stands for, or 0 if it is a number or a symbol. */
  stringOf(atom: number): Pointer;
  /** Whether a typed array might take the atom for an index. */
  mayBeNumeric(atom: number): boolean;
}

const MAX_CODE_BYTES = 48_000;
const MAX_VARIABLES = 1000;
const MAX_STACK = (1 << SITE_DEPTH_BITS) - 8;
const STRING_ATOM = 1;

const LONG_FORMS: [RegExp, OpcodeName][] = [
  [/^push_(minus1|\d|i8|i16)$/, 'push_i32'],
  [/^push_const8$/, 'push_const'],
  [/^get_(loc|arg)\d?$/, 'get_loc'],
  [/^put_(loc|arg)\d?$/, 'put_loc'],
  [/^set_(loc|arg)\d?$/, 'set_loc'],
  [/^get_var_ref\d$/, 'get_var_ref'],
  [/^put_var_ref\d$/, 'put_var_ref'],
  [/^set_var_ref\d$/, 'set_var_ref'],
  [/^if_false8$/, 'if_false'],
  [/^if_true8$/, 'if_true'],
  [/^goto\d+$/, 'goto'],
  [/^call\d$/, 'call'],
];

/** By opcode: its long form, the operand that its name implies, and whether that is a variable after the arguments. */
const FORMS = OPCODES.map(({ name, format }) => ({
  name: LONG_FORMS.find(([pattern]) => pattern.test(name))?.[1] ?? name,
  implied: name === 'push_minus1' ? -1 : Number(/\d$/.exec(name) ?? 0),
  isLocal: format === 'local' || format === 'local8' || /_loc\d$/.test(name),
  isArgument: /^..._arg\d?$/.test(name),
}));

function readOperand(view: DataView, at: number, { format, size }: Opcode): number {
  if (size === 2) return format === 'i8' || format === 'jump8' ? view.getInt8(at) : view.getUint8(at);
  if (format === 'i16' || format === 'jump16') return view.getInt16(at, true);
  return size === 3 || format === 'countAndScope' ? view.getUint16(at, true) : view.getInt32(at, true);
}

export function decode(code: Uint8Array, argumentCount: number, variableCount: number): Instruction[] {
  const view = new DataView(code.buffer);
  const instructions: Instruction[] = [];
  for (let pc = 0, next = 0; pc < code.length; pc = next) {
    const opcode = OPCODES[code[pc] as number];
    const form = FORMS[code[pc] as number];
    check(opcode && form && opcode.name !== 'invalid' && pc + opcode.size <= code.length, 'an unknown instruction');
    const { format } = opcode;
    const { name } = form;
    next = pc + opcode.size;
    let operand = format === 'none' ? form.implied : readOperand(view, pc + 1, opcode);
    if (form.isLocal) operand += argumentCount;
    const isOfVariable = form.isLocal || form.isArgument;
    check(operand < variableCount || !isOfVariable, 'an unknown variable');
    let target = format.startsWith('jump') ? pc + 1 + operand : -1;
    if (format === 'atomAndJump') target = pc + 5 + view.getInt32(pc + 5, true);
    check(target >= 0 || !/jump/i.test(format), 'a jump out of range');
    const isCounted = name === 'call' || format === 'count' || format === 'countAndScope' || name === 'for_of_next';
    const pops = opcode.pops + (isCounted ? operand : 0);
    const pushes = opcode.pushes + (name === 'for_of_next' ? operand : 0);
    instructions.push({ pc, next, opcode, name, operand, target, pops, pushes, isOfVariable });
  }
  return instructions;
}

export function readSource(heap: Heap, address: Pointer): Source {
  const word = (at: Pointer) => heap.word(at) | 0;
  const half = (at: Pointer) => (word(at) >>> ((at & 2) * 8)) & 0xffff;
  const byte = (at: Pointer) => (heap.bytes[at] as number) | 0;
  const codeAddress = word(address + Bytecode.code);
  const codeLength = word(address + Bytecode.codeLength);
  const argumentCount = half(address + Bytecode.argumentCount);
  const variableCount = argumentCount + half(address + Bytecode.variableCount);
  const stackSize = half(address + Bytecode.stackSize);
  const referenceCount = half(address + Bytecode.referenceCount);
  check(codeLength > 0 && codeLength <= MAX_CODE_BYTES && codeAddress > 0, 'too much code');
  check(variableCount <= MAX_VARIABLES && referenceCount <= MAX_VARIABLES && stackSize <= MAX_STACK, 'a large frame');
  const instructions = decode(heap.bytes.slice(codeAddress, codeAddress + codeLength), argumentCount, variableCount);
  const hasEval = instructions.some(({ name }) => name === 'eval' || name === 'apply_eval');
  const definition = (variable: number) => word(address + Bytecode.variables) + variable * VariableDefinition.size;
  const isCaptured = (variable: number) =>
    (byte(definition(variable) + VariableDefinition.flags) & VariableDefinition.captured) !== 0;
  const flags = byte(address + Bytecode.flags);
  const { runtime } = heap;
  const stringOf = (atom: number) => {
    const string = atom > 0 ? word(word(runtime + Runtime.atoms) + atom * 4) : 0;
    return word(string + Text.hash) >>> 30 === STRING_ATOM ? string : 0;
  };
  return {
    address,
    codeAddress,
    codeLength,
    runtime,
    realm: word(address + Bytecode.realm),
    characters: word(Root.characters),
    natives: new Map(Object.keys(NATIVES).map((name, index) => [half(Root.natives + index * 2), name as Native])),
    mode: byte(address + Bytecode.mode),
    isSuspendable: (flags & (BytecodeFlag.generator | BytecodeFlag.async)) !== 0,
    isAsync: (flags & BytecodeFlag.async) !== 0,
    usesCaptured: instructions.some(({ name }) => name.includes('_var')),
    argumentCount,
    variableCount,
    stackSize,
    referenceCount,
    instructions,
    isShared: Array.from(
      { length: variableCount },
      (_, at) => hasEval || at >= MAX_TRACKED_VARIABLES || isCaptured(at),
    ),
    referenceOf: (variable) => half(definition(variable) + VariableDefinition.reference),
    constant(index) {
      const at = word(address + Bytecode.constants) + index * VALUE_SIZE;
      const tag = word(at + 4);
      check(tag !== Tag.exception, 'an impossible constant');
      return [word(at), tag];
    },
    stringOf,
    mayBeNumeric(atom) {
      const string = stringOf(atom);
      if (string === 0) return atom < 0;
      const start = String.fromCharCode(...heap.bytes.subarray(string + Text.characters, string + Text.characters + 8));
      return /^([-\d]|NaN|Infinity|N\0a|I\0n\0f)/.test(start);
    },
  };
}
