/**
 * A `WeakRef` lost its target as soon as nothing else held it. The standard keeps a target to the end of the turn in
 * which it was given or asked for, so that `if (ref.deref()) ref.deref().x` is safe.
 *
 * In C: the constructor and `deref` add the target to a list, which is dropped when the jobs have run. A `WeakRef` notes
 * in its padding the turn in which it last did so. One that `lib/internal/loose_ref.js` makes never does.
 */
import { INDEX_ATOM_FLAG, JSObject, Property } from '../../../runtime/engine/layout.ts';
import { isObject, UNDEFINED } from '../snippets.ts';
import { failed, loadPayload, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

const [KEPT_IN_TURN, TARGET] = [12, 16];
/** As a second argument, and then in place of the turn. */
const LOOSE = 0x7f105e00;

export const test = ['test/engine/weak.test.js', 'a WeakRef keeps its target to the end of the turn'];

export function apply(module: WatModule): void {
  const list = `(i32.const ${module.addData(new Uint8Array(8))})`;
  const turn = `(i32.const ${module.addData(Uint8Array.of(1, 0, 0, 0))})`;
  module.add('(func $emptyJob (param i32) (param i32) (param i32) (result i64) (i64.const 0))');
  module.add(`
    (func $keepTarget (param $ctx i32) (param $ref i32) (local $target i64) (local $new i64)
      (if (i32.eq (i32.load offset=${KEPT_IN_TURN} %ref) (i32.load ${turn})) (then (return)))
      (if (i32.eq (i32.load offset=${KEPT_IN_TURN} %ref) (i32.const ${LOOSE})) (then (return)))
      (i32.store offset=${KEPT_IN_TURN} %ref (i32.load ${turn}))
      (if (i32.eqz ${isObject(`(i64.load ${list})`)}) (then
        (if ${failed('(local.tee $new (call $JS_NewArray %ctx))')} (then (return)))
        (i64.store ${list} %new)
        ;; The host runs the jobs only if there are some.
        (call $JS_EnqueueJob %ctx (i32.const ${module.pointerTo('emptyJob')}) (i32.const 0) (i32.const 0))))
      (local.set $target (i64.load offset=${TARGET} %ref))
      (drop (call $JS_DefinePropertyValue %ctx (i64.load ${list})
        (i32.or (i32.load offset=${JSObject.elementCount} (i32.load ${list})) (i32.const ${INDEX_ATOM_FLAG}))
        ${retained('target')} (i32.const ${Property.all}))))`);
  const keep = (ref: string) => `(call $keepTarget %ctx ${loadPayload(ref)})`;
  const markIfLoose = `(if (i32.eq %argc (i32.const 2)) (then
    (if (i64.eq (i64.load offset=8 %argv) (i64.const ${LOOSE}))
      (then (i32.store offset=${KEPT_IN_TURN} ${loadPayload('%result')} (i32.const ${LOOSE}))))))`;
  module.surround('js_weakref_constructor', '', `(if ${isObject('%result')} (then ${markIfLoose} ${keep('%result')}))`);
  module.surround(
    'js_weakref_deref',
    '',
    `(if (i32.eqz (i32.or ${failed('%result')} (i64.eq %result ${UNDEFINED}))) (then ${keep('%this_val')}))`,
  );
  module.surround(
    'QTS_ExecutePendingJob',
    '(local $kept i64)',
    `(local.set $kept (i64.load ${list}))
    (i64.store ${list} ${UNDEFINED})
    (i32.store ${turn} (i32.add (i32.load ${turn}) (i32.const 1)))
    (call $JS_FreeValueRT %rt %kept)`,
  );
}
