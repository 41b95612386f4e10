/** The edits to how the engine gets and frees memory. */
import { Runtime } from '../../runtime/engine/layout.ts';
import { C, wat } from './functions.ts';
import { endOfExpression, type WatModule } from './wat.ts';

const MIN_BYTES_BETWEEN_COLLECTIONS = 2 << 20;

/** As shipped every allocation counts as 8 bytes, so no limit holds and the cycle collector hardly ever runs. */
export function countRealSizes(module: WatModule): void {
  // The allocator's state is inside the runtime, 16 bytes in.
  const field = (offset: number) => `offset=${offset - 16} %state`;
  const used = field(Runtime.mallocSize);
  const limit = `(i32.load ${field(Runtime.mallocLimit)})`;
  const chunkSize = (pointer: string) => `(i32.and (i32.load (i32.sub ${pointer} (i32.const 4))) (i32.const -8))`;
  const allocate = (oldSize: string, call: string) => wat`
    (local.set $rest (i32.sub (i32.load ${used}) ${oldSize}))
    (if (i64.le_u (i64.add (i64.extend_i32_u %rest) (i64.extend_i32_u %size)) (i64.extend_i32_u ${limit}))
      (then (local.set $new ${call})))
    (if (i32.eqz %new) (then (call $host.outOfMemory %size) (return (i32.const 0))))
    (i32.store ${used} (i32.add %rest ${chunkSize('%new')}))
    (if (i32.gt_u %size (i32.const 0xffff)) (then (call $collectIfTight %state %size)))
    %new`;
  const locals = '(result i32) (local $new i32) (local $rest i32)';
  module.replace(
    C.js_def_malloc,
    `(param $state i32) (param $size i32) ${locals} ${allocate('(i32.const 0)', `(call ${C.malloc} %size)`)}`,
  );
  module.replace(
    C.js_def_realloc,
    wat`(param $state i32) (param $old i32) (param $size i32) ${locals}
    (if (i32.eqz %size) (then (call ${C.js_def_free} %state %old) (return (i32.const 0))))
    (if (i32.eqz %old) (then (return (call ${C.js_def_malloc} %state %size))))
    ${allocate(chunkSize('%old'), `(call ${C.realloc} %old %size)`)}`,
  );
  module.replace(
    C.js_def_free,
    wat`(param $state i32) (param $old i32)
    (if %old (then (i32.store ${used} (i32.sub (i32.load ${used}) ${chunkSize('%old')})) (call ${C.free} %old)))`,
  );
  module.patch(
    C.JS_NewObjectFromShape,
    '(i32.add (i32.shr_u (local.tee $4 (i32.load offset=20 (local.get $4))) (i32.const 1)) (local.get $4))',
    '(call $nextCollection (i32.add (local.get $4) (i32.const 16)))',
  );
  module.add(wat`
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

/** By the type of the call, and the offset in the runtime that its pointer is loaded from. */
const ALLOCATOR: Record<string, string> = {
  '$3 ': C.js_def_malloc,
  '$0 offset=4 ': C.js_def_free,
  '$1 offset=8 ': C.js_def_realloc,
};

/** The engine calls its allocator through pointers that never change, and in wasm such a call is checked each time. */
export function callAllocatorDirectly(module: WatModule): void {
  module.editAll((body) => {
    let result = body;
    for (const { 0: opening, 1: type, index } of [...body.matchAll(/\(call_indirect \(type (\S+)\) /g)].reverse()) {
      const end = endOfExpression(result, index);
      const call = result.slice(index + opening.length, end - 1);
      const [, args, offset = '', runtime] = /^(.*) \(i32\.load (offset=\d+ )?\(local\.get (\S+)\)\)$/.exec(call) ?? [];
      // Its first argument is its state, which is 16 bytes into the same runtime.
      const first = call.slice(0, endOfExpression(call, 0));
      const hasState =
        /^(?:\(local\.tee \S+ )?\(i32\.add \(local\.(?:get|tee) (\$\w+).* \(i32\.const 16\)\)+$/.exec(first)?.[1] ===
        runtime;
      const callee = ALLOCATOR[`${type} ${offset}`];
      if (runtime !== undefined && hasState && callee !== undefined) {
        result = `${result.slice(0, index)}(call ${callee} ${args})${result.slice(end)}`;
      }
    }
    return result;
  });
  module.outOfLine.push(C.js_def_free);
}
