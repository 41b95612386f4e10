/**
 * A string's characters follow its header, so each slice is a copy, and `rest = rest.slice(n)` takes quadratic time.
 *
 * But the strings that such a loop drops already hold the characters of the next ones. So once a text has been cut a
 * few times with most of it kept, its long slices are held in a list, and one that only the list still holds becomes
 * the new slice: it gets a new header, further along. Every string stays flat, and nothing that reads one changes.
 * Headers are aligned, so a loop settles on up to eight copies, which are replaced each time the text halves.
 *
 * In C: `js_sub_string` does that. A string that is no atom has two spare fields: `hash_next` numbers the text that it is
 * part of, and `hash` is its place there or, while it has no number, counts the cuts. Since a held string may not start
 * its block of memory, `__JS_NewAtom` takes a copy of it. The collector empties the list.
 */

import { Runtime, Tag, Text } from '../../../runtime/engine/layout.ts';
import { tagging } from '../objects.ts';
import { EXCEPTION } from '../snippets.ts';
import { increase, RUNTIME, release } from '../values.ts';
import type { WatModule } from '../wat.ts';

const SHORTEST = 2048;
const CUTS_BEFORE_HOLDING = 4;
/** How many of the newest entries a slice looks at. */
const SEARCHED = 16;
/** A loop may consume several texts at once, so copies of those with numbers this near are kept as well. */
const NEIGHBOURS = 2;
/** The free memory must be this many times a slice's size, so that spare copies never cost a guest its limit. */
const ROOM_NEEDED = 16;

/** In a string. An atom has its kind in the top two bits of the first. */
const [PLACE, TEXT] = [8, 12];
const Entry = { next: 0, string: 4, block: 8, capacity: 12, size: 16 };

const lengthOf = (string: string) => `(i32.and (i32.load offset=${Text.length} ${string}) (i32.const 0x7fffffff))`;
const wideOf = (string: string) => `(i32.shr_u (i32.load offset=${Text.length} ${string}) (i32.const 31))`;
const isAtom = (string: string) => `(i32.shr_u (i32.load offset=${PLACE} ${string}) (i32.const 30))`;
const terminate = (string: string) =>
  `(if (i32.eqz %wide) (then (i32.store8 offset=${Text.characters} (i32.add ${string} %length) (i32.const 0))))`;

export const test = ['test/engine/growth.test.js', 'consuming a text by slices copies it only a few times'];

export function apply(module: WatModule): void {
  const word = () => `(i32.const ${module.addData(new Uint8Array(4))})`;
  const [newest, lastNumber, textInUse] = [word(), word(), word()];
  const string = `(local.tee $string (i32.load offset=${Entry.string} %entry))`;
  const isTooLarge = `(i32.gt_u (i32.shr_u (i32.load offset=${Entry.capacity} %entry) (i32.const 1)) %length)`;
  module.add(`
    (func $copyOfPart (param $rt i32) (param $whole i32) (param $start i32) (param $length i32) (result i32)
      (local $wide i32) (local $copy i32)
      (if (local.tee $copy (call $js_alloc_string_rt %rt %length (local.tee $wide ${wideOf('%whole')}))) (then
        (memory.copy (i32.add %copy (i32.const ${Text.characters}))
          (i32.add (i32.add %whole (i32.const ${Text.characters})) (i32.shl %start %wide)) (i32.shl %length %wide))
        ${terminate('%copy')}))
      %copy)

    ;; Of the first entries, keeps those that are of use to a slice of the spared text. Of the rest it frees the unused
    ;; strings, and lets go of those that can be freed as any string is.
    (func $sweepSlices (param $rt i32) (param $count i32) (param $spared i32) (param $length i32)
      (local $distance i32) (local $link i32) (local $entry i32) (local $string i32)
      (local.set $link ${newest})
      (loop $next (if (i32.and (i32.ne %count (i32.const 0)) (i32.ne (local.tee $entry (i32.load %link)) (i32.const 0))) (then
        ${increase('count', -1)}
        (block $dropped
          (local.set $distance (i32.sub (i32.load offset=${TEXT} ${string}) %spared))
          (if (select (i32.gt_u (i32.add %distance (i32.const ${NEIGHBOURS})) (i32.const ${2 * NEIGHBOURS})) ${isTooLarge} %distance) (then
            (if (i32.eq (i32.load %string) (i32.const 1))
              (then ${release(`(i32.load offset=${Entry.block} %entry)`, '%rt')} (br $dropped)))
            (if (i32.eq %string (i32.load offset=${Entry.block} %entry)) (then
              (i32.store %string (i32.sub (i32.load %string) (i32.const 1)))
              (i64.store offset=${PLACE} align=4 %string (i64.const 0))
              (br $dropped)))))
          (local.set $link %entry)
          (br $next))
        (i32.store %link (i32.load offset=${Entry.next} %entry))
        ${release('%entry', '%rt')}
        (br $next)))))

    (func $reuseSlice (param $text i32) (param $place i32) (param $length i32) (param $wide i32) (result i32)
      (local $entry i32) (local $string i32) (local $skipped i32) (local $count i32)
      (local.set $entry ${newest})
      (loop $next (if (i32.and (i32.lt_u %count (i32.const ${SEARCHED}))
          (i32.ne (local.tee $entry (i32.load offset=${Entry.next} %entry)) (i32.const 0))) (then
        ${increase('count', 1)}
        (br_if $next (i32.or (i32.ne (i32.load ${string}) (i32.const 1)) (i32.ne (i32.load offset=${TEXT} %string) %text)))
        (br_if $next (i32.lt_s (local.tee $skipped (i32.sub %place (i32.load offset=${PLACE} %string))) (i32.const 0)))
        (br_if $next (i32.gt_u (i32.add %skipped %length) ${lengthOf('%string')}))
        (br_if $next (i32.and (local.tee $skipped (i32.shl %skipped %wide)) (i32.const 3)))
        (br_if $next ${isTooLarge})
        (i32.store offset=${Entry.string} %entry (local.tee $string (i32.add %string %skipped)))
        (i32.store offset=${Text.length} %string (i32.or %length (i32.shl %wide (i32.const 31))))
        ${terminate('%string')}
        (return %string))))
      (i32.const 0))

    (func $holdNewSlice (param $rt i32) (param $ctx i32) (param $whole i32) (param $start i32) (param $length i32) (result i32)
      (local $entry i32) (local $string i32)
      (call $sweepSlices %rt (i32.const ${SEARCHED}) (i32.load offset=${TEXT} %whole) %length)
      (if (i32.eqz (local.tee $entry (call $js_malloc %ctx (i32.const ${Entry.size})))) (then (return (i32.const 0))))
      (if (i32.eqz (local.tee $string (call $copyOfPart %rt %whole %start %length)))
        (then ${release('%entry', '%rt')} (call $JS_ThrowOutOfMemory %ctx) (return (i32.const 0))))
      (i32.store offset=${Entry.next} %entry (i32.load ${newest}))
      (i32.store offset=${Entry.string} %entry %string)
      (i32.store offset=${Entry.block} %entry %string)
      (i32.store offset=${Entry.capacity} %entry %length)
      (i32.store ${newest} %entry)
      %string)

    (func $longSlice (param $ctx i32) (param $whole i32) (param $start i32) (param $length i32) (result i64)
      (local $rt i32) (local $text i32) (local $place i32) (local $string i32)
      (local.set $rt ${RUNTIME})
      (local.set $text (i32.load offset=${TEXT} %whole))
      (local.set $place (i32.load offset=${PLACE} %whole))
      (block $copy
        (if ${isAtom('%whole')} (then (local.set $place (i32.const 1)) (br $copy)))
        (if (i32.eqz %text) (then
          (if (i32.lt_u %place (i32.const ${CUTS_BEFORE_HOLDING})) (then
            (i32.store offset=${PLACE} %whole (local.tee $place (i32.add %place (i32.const 1)))) (br $copy)))
          ;; A number is never given twice.
          (br_if $copy (i32.eqz (local.tee $text (i32.add (i32.load ${lastNumber}) (i32.const 1)))))
          (i32.store ${lastNumber} %text)
          (i32.store offset=${TEXT} %whole %text)
          (i32.store offset=${PLACE} %whole (local.tee $place (i32.const 0)))))
        (i32.store ${textInUse} %text)
        ${increase('place', '%start')}
        (if (i32.eqz (local.tee $string (call $reuseSlice %text %place %length ${wideOf('%whole')}))) (then
          (if (i32.gt_u (i32.shl %length ${wideOf('%whole')}) (i32.div_u
              (i32.sub (i32.load offset=${Runtime.mallocLimit} %rt) (i32.load offset=${Runtime.mallocSize} %rt)) (i32.const ${ROOM_NEEDED})))
            (then (local.set $place (i32.const ${CUTS_BEFORE_HOLDING})) (br $copy)))
          (if (i32.eqz (local.tee $string (call $holdNewSlice %rt %ctx %whole %start %length))) (then (return ${EXCEPTION})))))
        (i32.store %string (i32.const 2))
        (i32.store offset=${PLACE} %string %place)
        (i32.store offset=${TEXT} %string %text)
        (return ${tagging('%string', Tag.string)}))
      (if (i32.eqz (local.tee $string (call $copyOfPart %rt %whole %start %length)))
        (then (call $JS_ThrowOutOfMemory %ctx) (return ${EXCEPTION})))
      (i32.store offset=${PLACE} %string %place)
      ${tagging('%string', Tag.string)})`);

  module.prepend(
    'js_sub_string',
    `(local $length i32)
    (if (i32.ge_s (local.tee $length (i32.sub %end %start)) (i32.const ${SHORTEST})) (then
      (if (i32.and (i32.lt_u %length ${lengthOf('%p')}) (i32.gt_u (i32.shl %length (i32.const 1)) ${lengthOf('%p')}))
        (then (return (call $longSlice %ctx %p %start %length))))))`,
  );
  module.prepend(
    '__JS_NewAtom',
    `(local $copy i32)
    (if %str (then (if (i32.and (i32.eqz ${isAtom('%str')}) (i32.ne (i32.load offset=${TEXT} %str) (i32.const 0))) (then
      (local.set $copy (call $copyOfPart %rt %str (i32.const 0) ${lengthOf('%str')}))
      (call $JS_FreeValueRT %rt ${tagging('%str', Tag.string)})
      (if (i32.eqz (local.tee $str %copy)) (then (return (i32.const 0))))))))`,
  );
  // Making the copies can itself start a collection, so those of a text that was cut since the last one are spared.
  module.prepend(
    'JS_RunGCInternal',
    `(call $sweepSlices %rt (i32.const -1) (i32.load ${textInUse}) (i32.const -1)) (i32.store ${textInUse} (i32.const ${-2 * NEIGHBOURS}))`,
  );
}
