/**
 * Real programs sort with comparators such as `a > b ? 1 : -1`, whose result depends on which pairs are compared and
 * which way round. V8 sorts arrays with Tim Peters's Timsort, and typed arrays with a top-down merge sort.
 * A typed array was also sorted in place, so a comparator that shrank its buffer had the engine write past it, which
 * upstream fixed in 0989d4c.
 *
 * In C: given a comparator, `js_array_sort` and `js_typed_array_sort` copy the values out, and run those algorithms.
 * Places and lengths are in bytes.
 */
import { Tag, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { EXCEPTION, free, UNDEFINED, withArguments, withRoom } from '../snippets.ts';
import { failed, hasTag, increase, release, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** `array_sort_context`, with Timsort's threshold in its padding. */
const Sort = { context: 0, threw: 4, hasComparator: 8, gallopAfter: 12, comparator: 16 };
/** `ValueSlot`. */
const Slot = { size: 24, text: 8, oldIndex: 16 };
const MIN_GALLOP = 7;
const MAX_RUNS = 64;

const ONE = `(i32.const ${VALUE_SIZE})`;
const values = (count: number) => `(i32.const ${count * VALUE_SIZE})`;
const half = (bytes: string) => `(i32.and (i32.shr_u ${bytes} (i32.const 1)) (i32.const -${VALUE_SIZE}))`;
const less = (a: string, b: string) => `(i32.lt_s (call $compare %sort ${a} ${b}) (i32.const 0))`;
const locals = (names: string, kind = 'local') => names.replace(/\w+/g, `(${kind} $$$& i32)`);
const parameters = (names: string) => locals(names, 'param');

/** The sign of the comparator's result. After it has thrown, all values are equal. */
const COMPARE = `
  (func $compare (param $sort i32) (param $a i64) (param $b i64) (result i32)
    (local $ctx i32) (local $args i32) (local $result i64) (local $order f64)
    (if (i32.load offset=${Sort.threw} %sort) (then (return (i32.const 0))))
    (local.set $ctx (i32.load offset=${Sort.context} %sort))
    ${withArguments(
      ['%a', '%b'],
      `(local.set $result (call $JS_Call %ctx (i64.load offset=${Sort.comparator} %sort) ${UNDEFINED} (i32.const 2) %args))
      (if (i32.eqz ${hasTag('%result', Tag.int)}) (then
        (if (if (result i32) ${failed('%result')} (then (i32.const 1)) (else (call $JS_ToFloat64Free %ctx %args %result)))
          (then (i32.store offset=${Sort.threw} %sort (i32.const 1)))
          (else (local.set $order (f64.load %args))))
        (local.set $result (i64.extend_i32_u (i32.sub (f64.gt %order (f64.const 0)) (f64.lt %order (f64.const 0)))))))`,
    )}
    (i32.wrap_i64 %result))`;

/** How much of a run goes before `key`, searching from its start or its end. Ties do if the run is the earlier one. */
const GALLOP = `
  (func $goesBefore (param $sort i32) (param $at i32) (param $key i64) (param $isEarlier i32) (result i32)
    (if (result i32) %isEarlier (then (i32.eqz ${less('%key', '(i64.load %at)')})) (else ${less('(i64.load %at)', '%key')})))
  (func $gallop (param $sort i32) (param $key i64) ${parameters('run size fromEnd isEarlier')} (result i32)
    ${locals('low high step probe')}
    ;; The answer is from low to high. Probe 0, 1, 3, 7... values from one end, and then halve.
    (local.set $high %size)
    (loop $leap (if (i32.lt_u %step %size) (then
      (local.set $probe (select (i32.sub (i32.sub %size ${ONE}) %step) %step %fromEnd))
      (local.set $step (i32.add (i32.shl %step (i32.const 1)) ${ONE}))
      (if (call $goesBefore %sort (i32.add %run %probe) %key %isEarlier)
        (then (local.set $low (i32.add %probe ${ONE})) (br_if $leap (i32.eqz %fromEnd)))
        (else (local.set $high %probe) (br_if $leap %fromEnd))))))
    (loop $halve (if (i32.lt_u %low %high) (then
      (local.set $probe (i32.add %low ${half('(i32.sub %high %low)')}))
      (if (call $goesBefore %sort (i32.add %run %probe) %key %isEarlier)
        (then (local.set $low (i32.add %probe ${ONE})))
        (else (local.set $high %probe)))
      (br $halve))))
    %low)`;

/**
 * Merges the neighbouring runs `a` and `b`. The shorter is moved to `spare`, and the merge starts from its side.
 * `%a`, `%b` and `%to` point at what is left, or just past it when the merge goes down.
 */
function merge(name: string, down: boolean): string {
  const [moved, kept] = down ? ['b', 'a'] : ['a', 'b'];
  const next = (run: string) => `(i64.load ${down ? `(i32.sub %${run} ${ONE})` : `%${run}`})`;
  const step = (run: string, size: string) =>
    ['to', run].map((each) => `(local.set $${each} (i32.${down ? 'sub' : 'add'} %${each} ${size}))`).join(' ');
  const move = (run: string, size: string) => {
    const copy = size === ONE ? `(i64.store %to (i64.load %${run}))` : `(memory.copy %to %${run} ${size})`;
    return down ? step(run, size) + copy : copy + step(run, size);
  };
  // The last of the moved run is known to go after all of the other.
  const take = (run: string, size = ONE) => `${move(run, size)}
    (br_if $done (i32.le_u (local.tee $${run}Size (i32.sub %${run}Size ${size})) ${values(run === moved ? 1 : 0)}))`;
  const win = (run: string, other: string) => `${take(run)} (local.set $${other}Won (i32.const 0))
    (br_if $single (i32.lt_u (local.tee $${run}Won (i32.add %${run}Won ${ONE})) %threshold))`;
  const gallop = (run: string, other: string) => {
    const start = down ? `(i32.sub %${run} %${run}Size)` : `%${run}`;
    const before = `(call $gallop %sort ${next(other)} ${start} %${run}Size (i32.const ${+down}) (i32.const ${+(run === 'a')}))`;
    return `(local.set $${run}Won ${down ? `(i32.sub %${run}Size ${before})` : before}) ${take(run, `%${run}Won`)} ${take(other)}`;
  };
  const setThreshold = (value: string) =>
    `(i32.store offset=${Sort.gallopAfter} %sort (local.tee $threshold ${value}))`;
  return `
    (func $${name} ${parameters('sort a aSize b bSize spare')} ${locals('to aWon bWon threshold')}
      (memory.copy %spare %${moved} %${moved}Size)
      ${down ? '(local.set $to (i32.add %b %bSize)) (local.set $a %b) (local.set $b (i32.add %spare %bSize))' : '(local.set $to %a) (local.set $a %spare)'}
      (local.set $threshold (i32.load offset=${Sort.gallopAfter} %sort))
      (block $done
        ${take(kept)}
        (br_if $done (i32.eq %${moved}Size ${ONE}))
        (loop $round
          (local.set $aWon (local.tee $bWon (i32.const 0)))
          (loop $single (if ${less(next('b'), next('a'))} (then ${win(kept, moved)}) (else ${win(moved, kept)})))
          ${increase('threshold', VALUE_SIZE)}
          (loop $galloping
            ${setThreshold(`(select (i32.sub %threshold ${ONE}) ${ONE} (i32.gt_u %threshold ${ONE}))`)}
            ${gallop('a', 'b')}
            ${gallop('b', 'a')}
            (br_if $galloping (i32.or (i32.ge_u %aWon ${values(MIN_GALLOP)}) (i32.ge_u %bWon ${values(MIN_GALLOP)}))))
          ${setThreshold(`(i32.add %threshold ${ONE})`)}
          (br $round)))
      ${move(kept, `%${kept}Size`)}
      ${move(moved, `%${moved}Size`)})`;
}

/** Leaves out the ends of two runs that are in place already. */
const MERGE_RUNS = `
  (func $mergeRuns ${parameters('sort a b end spare')} ${locals('aSize bSize')}
    ${increase('a', '(call $gallop %sort (i64.load %b) %a (i32.sub %b %a) (i32.const 0) (i32.const 1))')}
    (if (i32.eqz (local.tee $aSize (i32.sub %b %a))) (then (return)))
    (local.set $bSize (call $gallop %sort (i64.load (i32.sub %b ${ONE})) %b (i32.sub %end %b) (i32.const 1) (i32.const 0)))
    (if (i32.eqz %bSize) (then (return)))
    (if (i32.le_u %aSize %bSize)
      (then (call $mergeUp %sort %a %aSize %b %bSize %spare))
      (else (call $mergeDown %sort %a %aSize %b %bSize %spare))))`;

/** Finds the run that rises or strictly falls from `start`, makes it rise, and extends it to `least` by insertion. */
const MAKE_RUN = `
  (func $makeRun ${parameters('sort start least end')} (result i32) ${locals('at falls low high probe')} (local $value i64)
    (if (i32.eq (local.tee $at (i32.add %start ${ONE})) %end) (then (return %end)))
    (local.set $falls ${less('(i64.load %at)', '(i64.load %start)')})
    (loop $scan (if (i32.lt_u (local.tee $at (i32.add %at ${ONE})) %end) (then
      (br_if $scan (i32.eq %falls ${less('(i64.load %at)', `(i64.load (i32.sub %at ${ONE}))`)})))))
    (local.set $low %start)
    (local.set $high %at)
    (loop $reverse (if (i32.and %falls (i32.lt_u %low (local.tee $high (i32.sub %high ${ONE})))) (then
      (local.set $value (i64.load %low)) (i64.store %low (i64.load %high)) (i64.store %high %value)
      ${increase('low', VALUE_SIZE)} (br $reverse))))
    (loop $insert (if (i32.lt_u %at %least) (then
      (local.set $value (i64.load (local.tee $high %at)))
      (local.set $low %start)
      (loop $halve
        (local.set $probe (i32.add %low ${half('(i32.sub %high %low)')}))
        (if ${less('%value', '(i64.load %probe)')} (then (local.set $high %probe)) (else (local.set $low (i32.add %probe ${ONE}))))
        (br_if $halve (i32.lt_u %low %high)))
      (memory.copy (i32.add %low ${ONE}) %low (i32.sub %at %low))
      (i64.store %low %value)
      ${increase('at', VALUE_SIZE)} (br $insert))))
    %at)`;

/** The frame is a stack of the places where runs end, over the start of the first. Run 0 is the newest. */
function timsort(): string {
  const edge = (run: number) => `(i32.sub %top (i32.const ${4 * run}))`;
  const size = (run: number) => `(i32.sub (i32.load ${edge(run)}) (i32.load ${edge(run + 1)}))`;
  const has = (run: number) => `(i32.gt_u ${edge(run)} %frame)`;
  const isShort = (run: number) =>
    `(i32.and ${has(run)} (i32.le_u ${size(run)} (i32.add ${size(run - 1)} ${size(run - 2)})))`;
  const mergeInto = (run: number) => `
    (call $mergeRuns %sort ${[run + 1, run, run - 1].map((each) => `(i32.load ${edge(each)})`).join(' ')} %end)
    (i32.store ${edge(run)} (i32.load ${edge(run - 1)})) (i32.store ${edge(1)} (i32.load %top))
    ${increase('top', -4)} (br $collapse)`;
  return `
    (func $timsort ${parameters('sort at count')} ${locals('frame top end least')}
      (if (i32.lt_u %count (i32.const 2)) (then (return)))
      (local.set $end (i32.add %at (i32.mul %count ${ONE})))
      (i32.store offset=${Sort.gallopAfter} %sort ${values(MIN_GALLOP)})
      (loop $shrink (if (i32.ge_u %count (i32.const 64)) (then
        (local.set $least (i32.or %least (i32.and %count (i32.const 1))))
        (local.set $count (i32.shr_u %count (i32.const 1))) (br $shrink))))
      (local.set $least (i32.mul (i32.add %least %count) ${ONE}))
      ${withRoom(
        'frame',
        4 * MAX_RUNS,
        `(i32.store (local.tee $top %frame) %at)
        (loop $next
          (local.set $at (call $makeRun %sort %at (select (i32.add %at %least) %end (i32.lt_u (i32.add %at %least) %end)) %end))
          ${increase('top', 4)} (i32.store %top %at)
          (local.set $count (i32.const 0))
          (loop $collapse
            (if ${has(1)} (then
              (if (i32.or %count (i32.or ${isShort(2)} ${isShort(3)})) (then
                (if (i32.and ${has(2)} (i32.lt_u ${size(2)} ${size(0)})) (then ${mergeInto(2)}) (else ${mergeInto(1)}))))
              (if (i32.le_u ${size(1)} ${size(0)}) (then ${mergeInto(1)}))
              ;; At the end, what is left is merged whatever its sizes.
              (br_if $collapse (local.tee $count (i32.eq %at %end))))))
          (br_if $next (i32.lt_u %at %end)))`,
      )})`;
}

/** Packs the values of the slots at their start, which leaves room after them for Timsort's merges. */
const SORT_SLOTS = `
  (func $sortSlots ${parameters('sort slots count')} ${locals('index slot')}
    (loop $pack (if (i32.lt_u %index %count) (then
      (i64.store (i32.add %slots (i32.mul %index ${ONE})) (i64.load (i32.add %slots (i32.mul %index (i32.const ${Slot.size})))))
      ${increase('index', 1)} (br $pack))))
    (call $timsort %sort %slots %count)
    (loop $unpack (if %index (then
      ${increase('index', -1)}
      (local.set $slot (i32.add %slots (i32.mul %index (i32.const ${Slot.size}))))
      (i64.store %slot (i64.load (i32.add %slots (i32.mul %index ${ONE}))))
      (i32.store offset=${Slot.text} %slot (i32.const 0))
      (i64.store offset=${Slot.oldIndex} %slot (i64.const -1))
      (br $unpack)))))`;

/** Sorts into `to`, given the same values at `from`. */
const MERGE_SORT = `
  (func $mergeSort ${parameters('sort from to size')} ${locals('middle left right end')}
    (if (i32.le_u %size ${ONE}) (then (return)))
    (local.set $middle ${half('%size')})
    (call $mergeSort %sort %to %from %middle)
    (call $mergeSort %sort (i32.add %to %middle) (i32.add %from %middle) (i32.sub %size %middle))
    (local.set $end (i32.add (local.tee $left %from) %size))
    (local.set $right (local.tee $middle (i32.add %from %middle)))
    (loop $next
      (if (i32.le_s (call $compare %sort (i64.load %left) (i64.load %right)) (i32.const 0))
        (then (i64.store %to (i64.load %left)) ${increase('left', VALUE_SIZE)})
        (else (i64.store %to (i64.load %right)) ${increase('right', VALUE_SIZE)}))
      ${increase('to', VALUE_SIZE)}
      (br_if $next (i32.and (i32.lt_u %left %middle) (i32.lt_u %right %end))))
    (memory.copy %to %left (i32.sub %middle %left))
    (memory.copy %to %right (i32.sub %end %right)))`;

function sortTypedArray(): string {
  const eachValue = (body: string) => `
    (local.set $index (i32.const 0))
    (loop $next (local.set $at (i32.add %list (i32.mul %index ${ONE}))) ${body}
      (br_if $next (i32.lt_u (local.tee $index (i32.add %index (i32.const 1))) %count)))`;
  return `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (result i64)
    ${locals('count size list index at frame threw')}
    (if (i64.eq (i64.load %argv) ${UNDEFINED}) (then (return (call $js_typed_array_sort.original %ctx %this %argc %argv))))
    (if (call $check_function %ctx (i64.load %argv)) (then (return ${EXCEPTION})))
    (if (i32.lt_s (local.tee $count (call $js_typed_array_get_length_unsafe %ctx %this)) (i32.const 0)) (then (return ${EXCEPTION})))
    (if (i32.lt_u %count (i32.const 2)) (then (return ${retained('this')})))
    ;; No heap has room for more, and the size would wrap.
    (local.set $size (i32.mul (select %count (i32.const 0x7ffffff) (i32.lt_u %count (i32.const 0x7ffffff))) ${ONE}))
    (if (i32.eqz (local.tee $list (call $js_malloc %ctx (i32.shl %size (i32.const 1))))) (then (return ${EXCEPTION})))
    ${eachValue('(i64.store %at (call $JS_GetPropertyUint32 %ctx %this %index))')}
    (memory.copy (i32.add %list %size) %list %size)
    ${withRoom(
      'frame',
      32,
      `(i64.store offset=${Sort.context} %frame (i64.extend_i32_u %ctx))
      (i64.store offset=${Sort.comparator} %frame (i64.load %argv))
      (call $mergeSort %frame (i32.add %list %size) %list %size)
      (local.set $threw (i32.load offset=${Sort.threw} %frame))`,
    )}
    ${eachValue(`(if %threw (then ${free('(i64.load %at)')}) (else (drop (call $JS_SetPropertyUint32 %ctx %this %index (i64.load %at)))))`)}
    ${release('%list')}
    (if (result i64) %threw (then ${EXCEPTION}) (else ${retained('this')}))`;
}

export const test = ['test/engine/sorting.test.js', 'loose comparators see the pairs that V8 shows them'];

export function apply(module: WatModule): void {
  const merges = [merge('mergeUp', false), merge('mergeDown', true)];
  module.add([COMPARE, GALLOP, ...merges, MERGE_RUNS, MAKE_RUN, timsort(), SORT_SLOTS, MERGE_SORT].join(' '));
  module.patch(
    'js_array_sort',
    '(call $rqsort *slots *count * * *sort)',
    `(if (i32.load offset=${Sort.hasComparator} *sort) (then (call $sortSlots *sort *slots *count)) (else &))`,
  );
  module.replace('js_typed_array_sort', sortTypedArray());
}
