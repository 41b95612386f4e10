/** Wasm text that makes and tests values, for the edits that write a built-in anew. */
import { Context, FLOAT_TAG_BIAS, hookAddress, JSObject, Runtime, Tag } from '../../runtime/engine/layout.ts';
import { EXCEPTION, UNDEFINED, withArguments } from './snippets.ts';

export const RUNTIME = `(i32.load offset=${Context.runtime} %ctx)`;

export const hasTag = (value: string, tag: number): string =>
  `(i32.eq (i32.wrap_i64 (i64.shr_u ${value} (i64.const 32))) (i32.const ${tag}))`;
export const failed = (value: string): string => `(i64.eq ${value} ${EXCEPTION})`;
export const classOf = (object: string): string => `(i32.load16_u offset=${JSObject.classId} (i32.wrap_i64 ${object}))`;
export const loadPayload = (object: string): string => `(i32.load offset=${JSObject.payload} (i32.wrap_i64 ${object}))`;

/** A float other than NaN, as a value. */
export const floatValue = (float: string): string =>
  `(i64.sub (i64.reinterpret_f64 ${float}) (i64.const ${BigInt(FLOAT_TAG_BIAS) << 32n}))`;

/** `JS_DupValue` of a local. */
export const retained = (name: string): string => `
  (block (result i64)
    (if (i64.ge_u %${name} (i64.const ${BigInt(Tag.bigInt) << 32n})) (then
      (i32.store (i32.wrap_i64 %${name}) (i32.add (i32.load (i32.wrap_i64 %${name})) (i32.const 1)))))
    %${name})`;

export const increase = (name: string, amount: string | number): string =>
  `(local.set $${name} (i32.add %${name} ${typeof amount === 'number' ? `(i32.const ${amount})` : amount}))`;

/** `js_free_rt`. */
export const release = (pointer: string, runtime = RUNTIME): string =>
  `(call $js_def_free (i32.add ${runtime} (i32.const ${Runtime.mallocSize - 4})) ${pointer})`;

/**
 * Sets the local `$answer` to the result of a function of `lib/internal/language/engine_calls.js`, or to an exception.
 * It needs a local `$args`.
 */
export const askLib = (name: string, values: string[]): string =>
  withArguments(
    [`(call $JS_NewString %ctx (i32.const "${name}"))`, ...values],
    `(local.set $answer (call $JS_Call %ctx (i64.load (i32.const ${hookAddress('language')})) ${UNDEFINED}
      (i32.const ${values.length + 1}) %args))
    (call $JS_FreeValue %ctx (i64.load %args))`,
  );
