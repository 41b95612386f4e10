/**
 * Most blocks are small and short-lived, and the C library's allocator merges and splits each one. Freed small blocks
 * now wait in a list for each size. They count as free, and go back to the library before they could cost any room.
 * Once half of a large heap has joined the lists, they are put in the order of addresses, or the objects that are made next
 * would be scattered over all of it.
 *
 * In C: `js_def_malloc`, `js_def_realloc` and `js_def_free` try the lists first. A block that lies inside another is
 * not freed, and moves out when it grows.
 */
import { Address, Runtime } from '../../../runtime/engine/layout.ts';
import { add, capacityOf, INNER_BLOCK, LARGEST_BLOCK, masked, RT, setWord, word } from '../objects.ts';
import type { WatModule } from '../wat.ts';

const SMALLEST_BLOCK = 16;
/** The lists are emptied before the library has given an eighth more than the peak, and this much. */
const SPARE_BYTES = 1 << 20;
const FEWEST_IDLE_BYTES = 1 << 16;
const FEWEST_BYTES_TO_SORT = 4 << 20;
/** The library's own blocks never lie inside another, so on them that bit says that they are in a list. */
const LISTED = INNER_BLOCK;

export const test = ['test/engine/shape.test.js', 'small blocks are recycled'];

export function apply(module: WatModule): void {
  const lists = module.addData(new Uint8Array(LARGEST_BLOCK / 2 + 4));
  /** The library's count, which takes in the lists, and the most that has ever been in use. */
  const [taken, peak] = [module.addData(new Uint8Array(4)), module.addData(new Uint8Array(4))];
  const state = (offset: number) => `offset=${offset - 16} %state`;
  const used = `(i32.load ${state(Runtime.mallocSize)})`;
  const use = (change: 'add' | 'sub', bytes: string) =>
    `(i32.store ${state(Runtime.mallocSize)} (i32.${change} ${used} ${bytes}))`;
  const list = `offset=${lists} (i32.shr_u %bytes (i32.const 1))`;
  const blockOf = (pointer: string) => masked(`(i32.load ${add(pointer, -4)})`, -8);
  const toggleListed = (pointer: string) =>
    `(i32.store ${add(pointer, -4)} (i32.xor (i32.load ${add(pointer, -4)}) (i32.const ${LISTED})))`;
  /** Runs a call of the library's, and follows its count. */
  const counting = (call: string) => `
    ${setWord(taken, `(i32.sub ${word(taken)} ${used})`)} ${call} ${setWord(taken, add(word(taken), used))}`;

  module.add(`
    (func $makeRoom (param $state i32) (param $size i32) (local $wanted i64) (local $bytes i32) (local $pointer i32)
      (if (i32.gt_u ${used} ${word(peak)}) (then ${setWord(peak, used)}))
      (if (i32.lt_u (i32.sub ${word(taken)} ${used}) (i32.const ${FEWEST_IDLE_BYTES})) (then (return)))
      (local.set $wanted (i64.add (i64.extend_i32_u ${word(taken)}) (i64.extend_i32_u %size)))
      (if (i32.and (i64.le_u %wanted (i64.extend_i32_u (i32.load ${state(Runtime.mallocLimit)})))
          (i64.le_u %wanted (i64.extend_i32_u ${add(add(word(peak), `(i32.shr_u ${word(peak)} (i32.const 3))`), SPARE_BYTES)})))
        (then (return)))
      (loop $nextSize
        (loop $next (if (local.tee $pointer (i32.load ${list})) (then
          (i32.store ${list} (i32.load %pointer))
          ${toggleListed('%pointer')}
          (call $free %pointer)
          (br $next))))
        (br_if $nextSize (i32.le_u (local.tee $bytes ${add('%bytes', 8)}) (i32.const ${LARGEST_BLOCK}))))
      ${setWord(taken, used)})`);

  /** The least that the lists have held since they were sorted, and the last block of each while they are. */
  const [leastIdle, lasts] = [module.addData(new Uint8Array(4)), module.addData(new Uint8Array(LARGEST_BLOCK / 2 + 4))];
  const last = `offset=${lasts} (i32.shr_u %bytes (i32.const 1))`;
  const eachSize = (label: string, body: string) => `(local.set $bytes (i32.const 0))
    (loop ${label} ${body} (br_if ${label} (i32.le_u (local.tee $bytes ${add('%bytes', 8)}) (i32.const ${LARGEST_BLOCK}))))`;
  module.add(`
    (func $sortListsIfDue (local $state i32) (local $idle i32) (local $bytes i32) (local $pointer i32) (local $header i32)
      (local.set $state ${add(RT, 16)})
      (local.set $idle (i32.sub ${word(taken)} ${used}))
      (if (i32.lt_s %idle ${word(leastIdle)}) (then ${setWord(leastIdle, '%idle')}))
      (local.set $bytes (i32.sub %idle ${word(leastIdle)}))
      (if (i32.or (i32.lt_u %bytes (i32.const ${FEWEST_BYTES_TO_SORT})) (i32.lt_u %bytes (i32.shr_u ${word(taken)} (i32.const 1)))) (then (return)))
      ${setWord(leastIdle, '%idle')}
      ${eachSize('$open', `(i32.store ${last} ${add('(i32.shr_u %bytes (i32.const 1))', lists)})`)}
      ;; The runtime is the first block, and each ends where the next begins.
      (local.set $pointer ${RT})
      (loop $next
        (local.set $bytes ${masked(`(local.tee $header (i32.load ${add('%pointer', -4)}))`, -8)})
        (if (i32.and (i32.ne ${masked('%header', LISTED)} (i32.const 0)) (i32.le_u %bytes (i32.const ${LARGEST_BLOCK}))) (then
          (i32.store (i32.load ${last}) %pointer)
          (i32.store ${last} %pointer)))
        (br_if $next (i32.and (i32.ne %bytes (i32.const 0))
          (i32.lt_u (local.tee $pointer (i32.add %pointer %bytes)) ${word(Address.heapEnd)}))))
      ${eachSize('$close', `(i32.store (i32.load ${last}) (i32.const 0))`)})`);

  module.copy('js_def_malloc', 'takeBlock');
  module.copy('js_def_free', 'returnBlock');
  module.copy('js_def_realloc', 'resizeBlock');
  module.add(`
    (func $allocateSlowly (param $state i32) (param $size i32) (result i32) (local $pointer i32)
      (call $makeRoom %state %size)
      ${counting('(local.set $pointer (call $takeBlock %state %size))')}
      %pointer)
    (func $freeSlowly (param $state i32) (param $pointer i32) ${counting('(call $returnBlock %state %pointer)')})`);
  module.replace(
    'js_def_malloc',
    `(param $state i32) (param $size i32) (result i32) (local $bytes i32) (local $pointer i32)
    (if (i32.le_u %size (i32.const ${LARGEST_BLOCK - 4})) (then
      (local.set $bytes (select ${masked(add('%size', 11), -8)} (i32.const ${SMALLEST_BLOCK}) (i32.gt_u %size (i32.const 4))))
      (if (local.tee $pointer (i32.load ${list})) (then
        (i32.store ${list} (i32.load %pointer))
        ${toggleListed('%pointer')}
        ${use('add', '%bytes')}
        (return %pointer)))))
    (call $allocateSlowly %state %size)`,
  );
  module.replace(
    'js_def_free',
    `(param $state i32) (param $pointer i32) (local $bytes i32)
    (if (i32.eqz %pointer) (then (return)))
    (if ${masked(`(i32.load ${add('%pointer', -4)})`, INNER_BLOCK)} (then (return)))
    (if (i32.gt_u (local.tee $bytes ${blockOf('%pointer')}) (i32.const ${LARGEST_BLOCK})) (then (call $freeSlowly %state %pointer) (return)))
    (i32.store %pointer (i32.load ${list}))
    (i32.store ${list} %pointer)
    ${toggleListed('%pointer')}
    ${use('sub', '%bytes')}`,
  );
  module.replace(
    'js_def_realloc',
    `(param $state i32) (param $old i32) (param $size i32) (result i32) (local $new i32) (local $at i32)
    (if (i32.eqz %size) (then (call $js_def_free %state %old) (return (i32.const 0))))
    (if (i32.eqz %old) (then (return (call $js_def_malloc %state %size))))
    (if (i32.gt_u ${blockOf('%old')} (i32.const ${LARGEST_BLOCK})) (then
      (call $makeRoom %state %size)
      ${counting('(local.set $new (call $resizeBlock %state %old %size))')}
      (return %new)))
    (if (i32.le_u %size ${capacityOf('%old')}) (then (return %old)))
    (if (i32.eqz (local.tee $new (call $js_def_malloc %state %size))) (then (return (i32.const 0))))
    (local.set $at ${add(capacityOf('%old'), -4)})
    (i32.store (i32.add %new %at) (i32.load (i32.add %old %at)))
    (loop $next
      (local.set $at ${add('%at', -8)})
      (i64.store (i32.add %new %at) (i64.load (i32.add %old %at)))
      (br_if $next (i32.gt_s %at (i32.const 0))))
    (call $js_def_free %state %old)
    %new`,
  );
  // The optimiser inlines a function that has one caller.
  module.copy('js_def_malloc', 'allocate.object');
  for (const use of ['object', 'properties', 'elements']) module.copy('js_def_free', `free.${use}`);
  module.outOfLine.push('allocateSlowly', 'freeSlowly', 'sortListsIfDue');
}
