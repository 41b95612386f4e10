/** Pieces of wasm text that the edits to regular expressions share. */
import { Tag, Text } from '../../runtime/engine/layout.ts';
import { FLAG_BITS, Header, OP_NAMES, type OpName } from '../../runtime/engine/regexp/format.ts';
import { add, tagging } from './objects.ts';

/** `REParseState`, which starts with the buffer of bytecode. */
export const Parser = { code: 0, size: 4, failed: 12, next: 24, unicodeSets: 44, nameScope: 60, groups: 64, ctx: 76 };
/** In a context. */
export const Realm = { regexpShape: 48, resultShape: 52, classPrototypes: 56, regexpConstructor: 88 };

/**
 * From the start of the bytecode, which is a string that never becomes an atom. So its `hash` and `hash_next` are free,
 * start as zero, and are not written out with it.
 */
export const Spare = { heat: -8, reach: -6, matchers: -4 };

/** `lre_exec`'s. It fills `slots` with addresses in the text, and gives 1 for a match, 0 for none, or -1 if memory ran out. */
export const EXEC_SIGNATURE = `(param $slots i32) (param $code i32) (param $text i32) (param $index i32)
  (param $length i32) (param $wide i32) (param $ctx i32) (result i32)`;
export const EXEC_ARGUMENTS = '%slots %code %text %index %length %wide %ctx';

export const int = (value: number): string => `(i32.const ${value})`;
export const opcode = (name: OpName): string => int(OP_NAMES.indexOf(name));

/** `&&`: it stops at the first that is zero. */
export const all = (...conditions: string[]): string =>
  `(block $all (result i32) ${conditions.map((each) => `(drop (br_if $all (i32.const 0) (i32.eqz ${each})))`).join(' ')} (i32.const 1))`;

/** Whether an opcode is one of those from `first` to `last`. */
export const isAmong = (op: string, first: OpName, last: OpName): string =>
  `(i32.le_u (i32.sub ${op} ${opcode(first)}) ${int(OP_NAMES.indexOf(last) - OP_NAMES.indexOf(first))})`;

export const hasFlags = (code: string, flags: number): string =>
  `(i32.and (i32.load16_u align=1 ${code}) ${int(flags)})`;
export const groupCount = (code: string): string => `(i32.or (i32.load8_u offset=${Header.groups} ${code})
  (i32.shl (i32.shr_u (i32.load16_u align=1 ${code}) ${int(FLAG_BITS)}) (i32.const 8)))`;
export const slotBytes = (code: string): string => `(i32.add (i32.shl ${groupCount(code)} (i32.const 3))
  (i32.shl (i32.load8_u offset=${Header.registers} ${code}) (i32.const 2)))`;

export const stringValue = (string: string): string => tagging(string, Tag.string);

export const lengthOf = (string: string): string =>
  `(i32.and (i32.load offset=${Text.length} ${string}) (i32.const 0x7fffffff))`;
export const isWide = (string: string): string =>
  `(i32.shr_u (i32.load offset=${Text.length} ${string}) (i32.const 31))`;
export const charactersOf = (string: string): string => add(string, Text.characters);
