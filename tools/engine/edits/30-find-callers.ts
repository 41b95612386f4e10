/**
 * The `caller` and `arguments` of a sloppy function were always `undefined`.
 *
 * In C: one getter serves both, as the standard asks, so `JS_GetPropertyInternal` notes which name it calls a getter
 * for. Where `js_throw_type_error` would give `undefined`, it looks for the function's newest frame. With none, both are
 * `null`. `caller` is the next function that is no `eval`, if that is sloppy too. `lib` refuses `arguments`, since a
 * frame does not keep them all.
 */

import { Bytecode, ClassId, Frame, Runtime, Tag } from '../../../runtime/engine/layout.ts';
import { tagging } from '../objects.ts';
import { isObject, UNDEFINED } from '../snippets.ts';
import { askLib, classOf, loadPayload, RUNTIME, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

const NULL = tagging('(i32.const 0)', Tag.null);
/** In a function's bytecode record. */
const [MODE, STRICT] = [16, 1];

export const test = ['test/engine/functions.test.js', 'a sloppy function knows its caller'];

export function apply(module: WatModule): void {
  const name = `(i32.const ${module.addData(new Uint8Array(4))})`;
  module.patch(
    'JS_GetPropertyInternal',
    '(br_if ?none (i32.eqz (local.tee $prop (i32.load %?))))',
    `(i32.store ${name} %prop) &`,
  );
  const nextFrame = `
    (if (i32.eqz (local.tee $frame (i32.load offset=${Frame.previous} %frame))) (then (return ${NULL})))
    (local.set $function (i64.load offset=${Frame.function} %frame))`;
  module.surround(
    'js_throw_type_error',
    '(local $frame i32) (local $function i64) (local $args i32) (local $answer i64)',
    `(if (i64.ne %result ${UNDEFINED}) (then (return %result)))
    (local.set $frame (i32.load offset=${Runtime.frame} ${RUNTIME}))
    (loop $search ${nextFrame} (br_if $search (i64.ne %function %this_val)))
    (if (i32.eq (i32.load ${name}) (i32.const atom:arguments)) (then ${askLib('refuseArguments', [])} (return %answer)))
    (loop $skip
      ${nextFrame}
      (if (i32.eqz (i32.and ${isObject('%function')} (i32.eq ${classOf('%function')} (i32.const ${ClassId.function}))))
        (then (return ${NULL})))
      (br_if $skip (i32.eq (i32.load offset=${Bytecode.name} ${loadPayload('%function')}) (i32.const atom:<eval>))))
    (if (i32.and (i32.load8_u offset=${MODE} ${loadPayload('%function')}) (i32.const ${STRICT})) (then (return ${NULL})))
    (local.set $result ${retained('function')})`,
  );
}
