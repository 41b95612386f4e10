/**
 * A thrown value that is no Error has no stack, so nothing told where it came from. Asking `lib` at each `throw` would
 * slow programs that use them for control, so the engine only notes the last few, for `runtime/engine/thrown.ts`.
 *
 * An error that `lib` made in a callback has no frame of the program's, so the first that it passes through is noted too.
 *
 * In C: `OP_throw` writes the value, the bytecode and `pc` into a ring. The ring holds a reference to the bytecode alone.
 * So does unwinding, once for each error, in a function that has its source. It then sets the error's `opaque`.
 */
import { Address, Bytecode, ClassId, JSObject, Runtime, Tag, Throws } from '../../../runtime/engine/layout.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/cli/error-places.test.js', '%s is reported with its place'];

const IS_ERROR = `(i32.eq (i32.load16_u offset=${JSObject.classId} (i32.wrap_i64 %value)) (i32.const ${ClassId.error}))`;

export function apply(module: WatModule): void {
  module.add(`
    (func $noteThrow (param $rt i32) (param $b i32) (param $pc i32) (param $value i64) (local $note i32) (local $old i32)
      (local.set $note (i32.add (i32.load (i32.const ${Address.lastThrow})) (i32.const 1)))
      (i32.store (i32.const ${Address.lastThrow}) (local.tee $note (i32.rem_u %note (i32.const ${Throws.count}))))
      (local.set $note (i32.add (i32.const ${Address.throws}) (i32.mul %note (i32.const ${Throws.size}))))
      (local.set $old (i32.load offset=${Throws.bytecode} %note))
      (i64.store offset=${Throws.value} %note %value)
      (i32.store offset=${Throws.bytecode} %note %b)
      (i32.store offset=${Throws.pc} %note %pc)
      (i32.store %b (i32.add (i32.load %b) (i32.const 1)))
      (if %old (then
        (call $JS_FreeValueRT %rt (i64.or (i64.extend_i32_u %old) (i64.const ${BigInt(Tag.bytecode) << 32n}))))))
    (func $noteValue (param $rt i32) (param $b i32) (param $pc i32) (param $value i64)
      (if ${isObject('%value')} (then (if ${IS_ERROR} (then (return)))))
      (call $noteThrow %rt %b %pc %value))
    (func $noteError (param $rt i32) (param $b i32) (param $pc i32) (local $value i64)
      (local.set $value (i64.load offset=${Runtime.exception} %rt))
      (if (i32.eqz (i32.and ${isObject('%value')} (i32.ne (i32.load offset=${Bytecode.source} %b) (i32.const 0))))
        (then (return)))
      (if (i32.gt_u ${IS_ERROR} (i32.load offset=${JSObject.payload} (i32.wrap_i64 %value))) (then
        (i32.store offset=${JSObject.payload} (i32.wrap_i64 %value) (i32.const 1))
        (call $noteThrow %rt %b %pc %value))))`);
  module.outOfLine.push('noteError');
  module.patch('JS_CallInternal', '(block $unwound', '(call $noteError %rt %b %pc) &');
  module.insertAt(
    'JS_CallInternal',
    '$op.throw',
    '(call $noteValue %rt %b %pc (i64.load (i32.sub %sp (i32.const 8))))',
  );
}
