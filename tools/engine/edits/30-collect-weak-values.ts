/**
 * A `WeakMap` kept its values alive whatever became of their keys, so a value that refers to its key kept both for as
 * long as the map lived.
 *
 * In C: while the collector looks for what is alive, `js_map_mark` puts off an entry whose key it has not reached, by
 * linking it to that key. `mark_children` follows the values of those entries when it gets to the key, or clears them
 * if the key is garbage. The list starts in the key's count of weak references, and runs through the entries' padding,
 * where the last one holds the count.
 */

import { MapData, MapRecord } from '../../../runtime/engine/layout.ts';
import { isObject, UNDEFINED } from '../snippets.ts';
import { loadPayload } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** In the header of whatever the collector knows: the byte with its kind, which is 0 for an object, and its mark. */
const [KIND_AND_MARK, KIND, UNREACHED] = [4, 15, 16];
const WEAK_COUNT = 16;
const [IS_WEAK, NEXT_WAITING] = [0, 20];
/** No address and no count has this bit. */
const IS_LIST = 1 << 31;

export const test = ['test/engine/weak.test.js', 'a value that refers to its key is collected with it'];

export function apply(module: WatModule): void {
  const isScanning = `(i32.eq %mark_func (i32.const ${module.pointerTo('gc_scan_incref_child')}))`;
  const value = `(i64.load offset=${MapRecord.value} %record)`;
  const keepValue = `(call $gc_scan_incref_child %rt (i32.wrap_i64 ${value}))`;
  module.replace(
    'js_map_mark',
    `(param $rt i32) (param $map i64) (param $mark_func i32)
    (local $state i32) (local $link i32) (local $record i32) (local $key i32)
    (local.set $state ${loadPayload('%map')})
    (if (i32.eqz (i32.and ${isScanning} (i32.and (i32.ne %state (i32.const 0)) (i32.ne (i32.load offset=${IS_WEAK} %state) (i32.const 0)))))
      (then (return (call $js_map_mark.original %rt %map %mark_func))))
    (local.set $link (local.tee $state (i32.add %state (i32.const ${MapData.records}))))
    (loop $next (if (i32.ne (local.tee $link (i32.load offset=4 %link)) %state) (then
      (local.set $record (i32.sub %link (i32.const ${MapRecord.link})))
      (br_if $next (i32.eqz ${isObject(value)}))
      (local.set $key (i32.load offset=${MapRecord.key} %record))
      (if (if (result i32) ${isObject(`(i64.load offset=${MapRecord.key} %record)`)}
          (then (i32.and (i32.load8_u offset=${KIND_AND_MARK} %key) (i32.const ${UNREACHED}))) (else (i32.const 0)))
        (then
          (i32.store offset=${NEXT_WAITING} %record (i32.load offset=${WEAK_COUNT} %key))
          (i32.store offset=${WEAK_COUNT} %key (i32.or %record (i32.const ${IS_LIST}))))
        (else ${keepValue}))
      (br $next))))`,
  );
  module.prepend(
    'mark_children',
    `(local $record i32)
    (if (i32.eqz (i32.and (i32.load8_u offset=${KIND_AND_MARK} %gp) (i32.const ${KIND}))) (then
      (loop $waiting (if (i32.lt_s (local.tee $record (i32.load offset=${WEAK_COUNT} %gp)) (i32.const 0)) (then
        (local.set $record (i32.xor %record (i32.const ${IS_LIST})))
        (i32.store offset=${WEAK_COUNT} %gp (i32.load offset=${NEXT_WAITING} %record))
        ;; The collector has taken the entry's reference off the value's count, so clearing it needs nothing more.
        (if ${isScanning} (then ${keepValue}) (else (i64.store offset=${MapRecord.value} %record ${UNDEFINED})))
        (br $waiting))))))`,
  );
}
