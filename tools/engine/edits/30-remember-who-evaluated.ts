/**
 * `import()` in the code of `eval` or `new Function` did not know which script had made that code.
 *
 * In C: `JS_EvalObject` names the code `<input>`, with its maker's name as the tag (see `joinOrigin`). So
 * `JS_GetScriptOrModuleName` need not look past such code, and gives the name of the newest frame that has one.
 */
import { Bytecode, Frame, Runtime } from '../../../runtime/engine/layout.ts';
import { joinOrigin } from '../../../runtime/engine/positions.ts';
import { EXCEPTION, free, isObject } from '../snippets.ts';
import { classOf, failed, loadPayload, RUNTIME } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** In the flags of a function's bytecode record. */
const HAS_DEBUG = 1024;
const PREFIX = joinOrigin('<input>', 0, 0, ' ').trimEnd();

export const test = ['test/scripts.test.js', 'modules/evaluated-import.js'];

export function apply(module: WatModule): void {
  module.replace(
    'JS_GetScriptOrModuleName',
    `(param $ctx i32) (result i32) (local $frame i32) (local $function i64)
    (local.set $frame (i32.load offset=${Runtime.frame} ${RUNTIME}))
    (loop $outwards
      (if (i32.eqz %frame) (then (return (i32.const 0))))
      (local.set $function (i64.load offset=${Frame.function} %frame))
      (local.set $frame (i32.load offset=${Frame.previous} %frame))
      (br_if $outwards (i32.eqz ${isObject('%function')}))
      (br_if $outwards (i32.eqz (call $js_class_has_bytecode ${classOf('%function')})))
      (br_if $outwards (i32.eqz (i32.and (i32.const ${HAS_DEBUG})
        (i32.load16_u offset=${Bytecode.flags} align=1 ${loadPayload('%function')})))))
    (call $JS_DupAtom %ctx (i32.load offset=${Bytecode.filename} ${loadPayload('%function')}))`,
  );
  const prefix = `(i32.const ${module.addData(Buffer.from(`${PREFIX}\0`))})`;
  module.add(`
    (func $nameOfEvaluated (param $ctx i32) (result i32) (local $maker i32) (local $name i64) (local $text i32)
      (local.set $maker (call $JS_GetScriptOrModuleName %ctx))
      (local.set $name (call $JS_AtomToString %ctx (select %maker (i32.const atom:<eval>) %maker)))
      (call $JS_FreeAtom %ctx %maker)
      (local.set $name (call $JS_ConcatString %ctx (call $JS_NewString %ctx ${prefix}) %name))
      (if ${failed('%name')} (then (return (i32.const 0))))
      (local.set $text (call $JS_ToCString %ctx %name))
      ${free('%name')}
      %text)
    (func $evaluateWithMaker
      (param $ctx i32) (param $this i64) (param $source i32) (param $length i32) (param $flags i32) (param $scope i32)
      (result i64) (local $name i32) (local $inherited i32) (local $result i64)
      (if (i32.eqz (local.tee $name (call $nameOfEvaluated %ctx))) (then (return ${EXCEPTION})))
      ;; A maker that was itself evaluated has the right name already, so names do not grow with each generation.
      (local.set $inherited (i32.add %name (i32.const ${PREFIX.length})))
      (local.set $result (call $JS_EvalInternal %ctx %this %source %length
        (select %inherited %name (i64.eq (i64.load align=1 %inherited) (i64.load ${prefix}))) %flags %scope))
      (call $JS_FreeCString %ctx %name)
      %result)`);
  module.patch(
    'JS_EvalObject',
    '(call $JS_EvalInternal *ctx *this *source *length (i32.const "<input>")',
    '(call $evaluateWithMaker *ctx *this *source *length',
  );
}
