/** Pieces of wasm text that many edits use. */
import { type Hook, hookAddress, Tag } from '../../runtime/engine/layout.ts';

/** The C stack pointer. */
export const SP = '$stackPointer';

/** A value with no payload, written as the binary has it, so that it serves in a pattern too. */
const tagged = (tag: number): string => `(i64.const ${BigInt(tag) << 32n})`;
export const UNDEFINED = tagged(Tag.undefined);
export const UNINITIALIZED = tagged(Tag.uninitialized);
export const CATCH_OFFSET = tagged(Tag.catchOffset);
export const EXCEPTION = tagged(Tag.exception);

export const isObject = (value: string): string => `(i64.ge_u ${value} ${tagged(Tag.object)})`;
export const free = (value: string): string => `(call $JS_FreeValue %ctx ${value})`;

/** Runs `body`, which must not return, with a local that points at so many bytes of the C stack. */
export const withRoom = (local: string, bytes: number, body: string): string => `
  (global.set ${SP} (local.tee $${local} (i32.sub (global.get ${SP}) (i32.const ${bytes}))))
  ${body}
  (global.set ${SP} (i32.add %${local} (i32.const ${bytes})))`;

/** Runs `body` with `%args` pointing at the given values on the C stack. */
export const withArguments = (values: string[], body: string): string =>
  withRoom(
    'args',
    48,
    `${values.map((value, index) => `(i64.store offset=${index * 8} %args ${value})`).join(' ')} ${body}`,
  );

export const hasHook = (hook: Hook): string => isObject(`(i64.load (i32.const ${hookAddress(hook)}))`);

export const callHook = (hook: Hook, count: number): string =>
  `(call $callHook %ctx (i32.const ${hookAddress(hook)}) (i32.const ${count}) %args)`;
