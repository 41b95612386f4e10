/**
 * As shipped every allocation counts as 8 bytes, so no limit holds and the cycle collector hardly ever runs.
 *
 * In C: the three functions of the default allocator add and subtract each chunk's true size, and refuse what would
 * pass the limit. `js_trigger_gc` sets its next threshold with `nextCollection`.
 */
import { Runtime } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

const MIN_BYTES_BETWEEN_COLLECTIONS = 2 << 20;

export const test = ['test/engine/hooks.test.js', 'allocations count at their real size, and stop counting when freed'];

export function apply(module: WatModule): void {
  // The allocator's state is inside the runtime, 16 bytes in.
  const field = (offset: number) => `offset=${offset - 16} %state`;
  const used = field(Runtime.mallocSize);
  const limit = `(i32.load ${field(Runtime.mallocLimit)})`;
  const chunkSize = (pointer: string) => `(i32.and (i32.load (i32.sub ${pointer} (i32.const 4))) (i32.const -8))`;
  const allocate = (oldSize: string, call: string) => `
    (local.set $rest (i32.sub (i32.load ${used}) ${oldSize}))
    (if (i64.le_u (i64.add (i64.extend_i32_u %rest) (i64.extend_i32_u %size)) (i64.extend_i32_u ${limit}))
      (then (local.set $new ${call})))
    (if (i32.eqz %new) (then (call $host.outOfMemory %size) (return (i32.const 0))))
    (i32.store ${used} (i32.add %rest ${chunkSize('%new')}))
    (if (i32.gt_u %size (i32.const 0xffff)) (then (call $collectIfTight %state %size)))
    %new`;
  const locals = '(result i32) (local $new i32) (local $rest i32)';
  module.replace(
    'js_def_malloc',
    `(param $state i32) (param $size i32) ${locals} ${allocate('(i32.const 0)', `(call $malloc %size)`)}`,
  );
  module.replace(
    'js_def_realloc',
    `(param $state i32) (param $old i32) (param $size i32) ${locals}
    (if (i32.eqz %size) (then (call $js_def_free %state %old) (return (i32.const 0))))
    (if (i32.eqz %old) (then (return (call $js_def_malloc %state %size))))
    ${allocate(chunkSize('%old'), `(call $realloc %old %size)`)}`,
  );
  module.replace(
    'js_def_free',
    `(param $state i32) (param $old i32)
    (if %old (then (i32.store ${used} (i32.sub (i32.load ${used}) ${chunkSize('%old')})) (call $free %old)))`,
  );
  module.patch(
    'JS_NewObjectFromShape',
    `(i32.add (i32.shr_u (local.tee ?size (i32.load offset=${Runtime.mallocSize} %?rt)) (i32.const 1)) %?size)`,
    '(call $nextCollection (i32.add %?rt (i32.const 16)))',
  );
  module.add(`
    (func $usableSize (param $pointer i32) (result i32)
      (if (result i32) %pointer (then (i32.sub ${chunkSize('%pointer')} (i32.const 4))) (else (i32.const 0))))
    ;; Collect again once the heap has doubled, but always before the limit, which garbage must not reach.
    (func $nextCollection (param $state i32) (result i32) (local $growth i32) (local $room i32)
      (local.set $growth (i32.add (i32.load ${used}) (i32.const ${MIN_BYTES_BETWEEN_COLLECTIONS})))
      (local.set $room (i32.shr_s (i32.sub ${limit} (i32.load ${used})) (i32.const 1)))
      (i32.add (i32.load ${used}) (select %growth %room (i32.lt_s %growth %room))))
    (func $collectIfTight (param $state i32) (param $size i32)
      (if (i32.lt_s (i32.shr_s (i32.sub ${limit} (i32.load ${used})) (i32.const 1)) %size)
        (then (i32.store ${field(Runtime.gcThreshold)} (i32.const 0)))))`);
}
