/**
 * The methods of a pattern follow the specification step by step: they read `flags` through eight getters and make an
 * array for every match, and `split` compiles a sticky copy and calls `exec` at every character. None of that can be
 * seen while the pattern and its prototype are as the engine made them.
 *
 * In C: `exec`, `test` and the methods behind `match`, `replace`, `search` and `split` first check for that and for a
 * string, and then work from `lre_exec`'s slots. `flags` reads the bytecode's.
 */

import { ClassId, JSObject, Shape, Tag, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { Flag } from '../../../runtime/engine/regexp/format.ts';
import { add, count, tagging, tagOf } from '../objects.ts';
import {
  all,
  charactersOf,
  groupCount,
  hasFlags,
  int,
  isWide,
  lengthOf,
  Realm,
  slotBytes,
  stringValue,
} from '../regexp-snippets.ts';
import { EXCEPTION, free, isObject, UNDEFINED, withRoom } from '../snippets.ts';
import { hasTag, release } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** `RegExp.prototype` starts with `flags` and `source`, then has these in this order, and then `exec`. */
const FLAG_GETTERS: Record<string, [letter: string, mask: number]> = {
  global: ['g', 1],
  ignoreCase: ['i', 2],
  multiline: ['m', 4],
  dotAll: ['s', 8],
  unicode: ['u', 16],
  unicodeSets: ['v', 256],
  sticky: ['y', 32],
  hasIndices: ['d', 64],
};
const EXEC_PLACE = 10;
const NativeFunction = { pointer: 36, magic: 42 };
const PropertyKind = { shift: 30, value: 0, accessor: 1 };
const BYTECODE = JSObject.payload + 4;
const StringBuffer = { string: 4, size: 24 };

const MAX_SLOT_BYTES = 256;
/** A fast path's room on the stack: the slots, a string buffer, and a replacer's arguments. */
const Room = { buffer: MAX_SLOT_BYTES, values: MAX_SLOT_BYTES + 32, size: 2 * MAX_SLOT_BYTES + 48 };
const NULL = `(i64.const ${BigInt(Tag.null) << 32n})`;

export const test = ['test/engine/regexp.test.js', '%s takes a short cut'];

const isException = (value: string): string => hasTag(value, Tag.exception);
const isText = (value: string): string => `(i32.le_u (i32.sub ${tagOf(value)} ${int(Tag.string)}) (i32.const 1))`;
const prototype = `(i32.load offset=${Shape.prototype} (i32.load offset=${Realm.regexpShape} %ctx))`;
const lastIndex = `(i32.load offset=${JSObject.properties} %regexp)`;
const setLastIndex = (index: string): string => `(i32.store ${lastIndex} ${index})`;
const isGlobal = hasFlags('%code', Flag.global);
const indexAt = (address: string): string =>
  `(i32.shr_u (i32.sub ${address} ${charactersOf('%subject')}) ${isWide('%subject')})`;
const [matchStart, matchEnd] = [indexAt('(i32.load %slots)'), indexAt('(i32.load offset=4 %slots)')];
const part = (from: string, to: string): string => `(call $js_sub_string %ctx %subject ${from} ${to})`;
const group = (index: string): string => `(call $groupText %ctx %subject %slots ${index})`;

/** What every fast path has. */
const SEARCH = '%ctx %regexp %code %subject %slots';
const SEARCH_PARAMETERS = SEARCH.replace(/%(\w+)/g, (_, name) => `(param $${name} i32)`);
const matchOnce = `(call $matchOnce ${SEARCH})`;
const matchNext = `(call $matchNext ${SEARCH})`;

function addChecks(module: WatModule): void {
  const isNative = (place: number, atom: string, kind: number, name: string, magic = 0) => {
    const property = Shape.properties + place * VALUE_SIZE;
    const slot = `offset=${place * VALUE_SIZE} (i32.load offset=${JSObject.properties} %prototype)`;
    return [
      `(i32.eq (i32.load offset=${property + 4} %shape) (i32.const atom:${atom}))`,
      `(i32.eq (i32.shr_u (i32.load offset=${property} %shape) ${int(PropertyKind.shift)}) ${int(kind)})`,
      kind === PropertyKind.value ? isObject(`(i64.load ${slot})`) : `(i32.load ${slot})`,
      `(i32.eq (i32.load16_u offset=${JSObject.classId} (local.tee $function (i32.load ${slot}))) ${int(ClassId.nativeFunction)})`,
      `(i32.eq (i32.load offset=${NativeFunction.pointer} %function) ${int(module.pointerTo(name))})`,
      `(i32.eq (i32.load16_u offset=${NativeFunction.magic} %function) ${int(magic)})`,
    ];
  };
  const check = (name: string, conditions: string[]) => `
    (func $${name} (param $ctx i32) (result i32) (local $prototype i32) (local $shape i32) (local $function i32)
      (local.set $shape (i32.load offset=${JSObject.shape} (local.tee $prototype ${prototype})))
      ${all(`(i32.gt_u (i32.load offset=${Shape.count} %shape) ${int(EXEC_PLACE)})`, ...conditions)})`;
  const getters = Object.entries(FLAG_GETTERS).flatMap(([atom, [, mask]], index) =>
    isNative(index + 2, atom, PropertyKind.accessor, 'js_regexp_get_flag', mask),
  );
  const regexp = `(i32.load offset=${Realm.regexpConstructor} %ctx)`;
  module.add(`
    ${check('execIsIntact', isNative(EXEC_PLACE, 'exec', PropertyKind.value, 'js_regexp_exec'))}
    ${check('flagsAreIntact', [...isNative(0, 'flags', PropertyKind.accessor, 'js_regexp_get_flags'), ...getters])}
    (func $speciesIsIntact (param $ctx i32) (param $room i32) (result i32) (local $property i32)
      ${all(
        `(local.tee $property (call $find_property_regexp %room ${prototype} (i32.const atom:constructor)))`,
        `(i32.eqz (i32.shr_u (i32.load %property) ${int(PropertyKind.shift)}))`,
        `(i64.eq (i64.load (i32.load %room)) ${tagging(regexp, Tag.object)})`,
        `(call $check_regexp_getter ${regexp} (i32.const atom:Symbol.species) ${int(module.pointerTo('js_get_this'))} (i32.const 0))`,
      )})`);
}

function addSearches(module: WatModule): void {
  const matchFrom = (index: string) => `(call $matchFrom %ctx %code %subject %slots ${index})`;
  module.add(`
    (func $matchFrom (param $ctx i32) (param $code i32) (param $subject i32) (param $slots i32) (param $index i32) (result i32)
      (if (i32.gt_u %index ${lengthOf('%subject')}) (then (return (i32.const 0))))
      (call $lre_exec %slots %code ${charactersOf('%subject')} %index ${lengthOf('%subject')} ${isWide('%subject')} %ctx))

    ;; As exec does, with lastIndex.
    (func $matchOnce ${SEARCH_PARAMETERS} (result i32) (local $outcome i32)
      (if (i32.eqz ${hasFlags('%code', Flag.global | Flag.sticky)}) (then (return ${matchFrom(int(0))})))
      (local.set $outcome ${matchFrom(`(i32.load ${lastIndex})`)})
      ${setLastIndex(`(select ${matchEnd} (i32.const 0) (i32.gt_s %outcome (i32.const 0)))`)}
      %outcome)

    ;; The match after the one in the slots.
    (func $matchNext ${SEARCH_PARAMETERS} (result i32) (local $index i32)
      (local.set $index ${matchEnd})
      (if (i32.eq (i32.load %slots) (i32.load offset=4 %slots)) (then
        (local.set $index (i32.wrap_i64 (call $string_advance_index %subject (i64.extend_i32_u %index)
          (i32.ne ${hasFlags('%code', Flag.unicode | Flag.unicodeSets)} (i32.const 0)))))))
      ${matchFrom('%index')})

    ;; The first of all the matches of a global pattern, or else the one.
    (func $matchFirst ${SEARCH_PARAMETERS} (result i32)
      (if (i32.eqz ${isGlobal}) (then (return ${matchOnce})))
      ${setLastIndex(int(0))}
      ${matchFrom(int(0))})

    (func $groupText (param $ctx i32) (param $subject i32) (param $slots i32) (param $group i32) (result i64)
      (local.set $slots (i32.add %slots (i32.shl %group (i32.const 3))))
      (if (i32.or (i32.eqz (i32.load %slots)) (i32.eqz (i32.load offset=4 %slots))) (then (return ${UNDEFINED})))
      ${part(matchStart, matchEnd)})

    ;; Takes the value, which may be an exception, for an array that no code has seen. It gives 0 unless it fails.
    (func $appendPart (param $ctx i32) (param $array i32) (param $value i64) (result i32)
      (if ${isException('%value')} (then (return (i32.const -1))))
      (i32.lt_s (call $addLastElement %ctx %array %value) (i32.const 0)))`);
}

/** Leaves `$done` if the search found nothing, and `$failed` if it ran out of memory. */
const orDone = (search: string): string => `
  (if (i32.lt_s (local.tee $outcome ${search}) (i32.const 0)) (then (drop (call $failMatch %ctx)) (br $failed)))
  (br_if $done (i32.eqz %outcome))`;
const append = (value: string): string => `(br_if $failed (call $appendPart %ctx (i32.wrap_i64 %result) ${value}))`;
const newArray = `(br_if $failed ${isException('(local.tee $result (call $JS_NewArray %ctx))')})`;
const eachGroup = (first: number, body: string): string => `
  (local.set $group ${int(first)})
  (loop $groups (if (i32.lt_u %group ${groupCount('%code')}) (then
    ${body} (local.set $group ${add('%group', 1)}) (br $groups))))`;

/** A function that gives `%result`, which starts as null, unless `body` leaves `$failed`. */
const fastPath = (name: string, locals: string, body: string, cleanUp = ''): string => `
  (func $${name} ${SEARCH_PARAMETERS} (param $argv i32) (result i64)
    (local $result i64) (local $outcome i32) (local $group i32) ${locals}
    (local.set $result ${NULL})
    (block $failed (block $done ${body}) (return %result))
    ${cleanUp} ${free('%result')} ${EXCEPTION})`;

const TEST = fastPath(
  'testPlainly',
  '',
  `(local.set $result ${tagging(int(0), Tag.boolean)}) ${orDone(matchOnce)} (local.set $result ${tagging(int(1), Tag.boolean)})`,
);

const SEARCH_PLACE = fastPath(
  'searchPlainly',
  '',
  `(local.set $result ${tagging(int(-1), Tag.int)})
  ${orDone('(call $matchFrom %ctx %code %subject %slots (i32.const 0))')}
  (local.set $result ${tagging(matchStart, Tag.int)})`,
);

const EXEC = fastPath(
  'execPlainly',
  '(local $shape i32)',
  `${orDone(matchOnce)}
  ${[tagging(groupCount('%code'), Tag.int), tagging(matchStart, Tag.int), stringValue('%subject'), UNDEFINED]
    .map((value, index) => `(i64.store offset=${Room.values + index * VALUE_SIZE} %slots ${value})`)
    .join(' ')}
  (local.set $shape (i32.load offset=${Realm.resultShape} %ctx))
  ${count('%subject')} ${count('%shape')}
  (local.set $result (call $JS_NewObjectFromShape %ctx %shape ${int(ClassId.array)} ${add('%slots', Room.values)}))
  (br_if $failed ${isException('%result')})
  ${eachGroup(0, append(group('%group')))}`,
);

const MATCH = fastPath(
  'matchPlainly',
  '',
  `(if (i32.eqz ${isGlobal}) (then (return (call $execPlainly ${SEARCH} %argv))))
  ${orDone(`(call $matchFirst ${SEARCH})`)}
  ${newArray}
  (loop $next ${append(group(int(0)))} ${orDone(matchNext)} (br $next))`,
);

const appendWithinLimit = (value: string): string => `${append(value)}
  (if (i32.eqz (local.tee $room ${add('%room', -1)})) (then (return %result)))`;

const SPLIT = fastPath(
  'splitPlainly',
  '(local $from i32) (local $room i32)',
  `${newArray}
  (local.set $room (select (i32.const -1) (i32.load offset=${VALUE_SIZE} %argv) (i32.load offset=${VALUE_SIZE + 4} %argv)))
  (br_if $done (i32.eqz %room))
  (block $done
    ${orDone('(call $matchFrom %ctx %code %subject %slots (i32.const 0))')}
    (if (i32.eqz ${lengthOf('%subject')}) (then (return %result)))
    (loop $next
      (br_if $done (i32.eq ${matchStart} ${lengthOf('%subject')}))
      (if (i32.ne ${matchEnd} %from) (then
        ${appendWithinLimit(part('%from', matchStart))}
        ${eachGroup(1, appendWithinLimit(group('%group')))}
        (local.set $from ${matchEnd})))
      ${orDone(matchNext)}
      (br $next)))
  ${append(part('%from', lengthOf('%subject')))}`,
);

const copyUpTo = (index: string): string =>
  `(br_if $failed (call $string_buffer_concat %buffer %subject %from ${index}))`;
/** Gives the text itself if nothing matches. Otherwise `replaceAll` fills the buffer up to `%from`. */
const replacing = (name: string, locals: string, replaceAll: string, cleanUp = ''): string =>
  fastPath(
    name,
    `(local $buffer i32) (local $from i32) ${locals}`,
    `${count('%subject')}
    (local.set $result ${stringValue('%subject')})
    ${orDone(`(call $matchFirst ${SEARCH})`)}
    (local.set $buffer ${add('%slots', Room.buffer)})
    (br_if $failed (call $string_buffer_init2 %ctx %buffer (i32.add ${matchStart} (i32.const 32)) (i32.const 0)))
    ${replaceAll}
    ${copyUpTo(lengthOf('%subject'))}
    ${cleanUp} ${free('%result')}
    (return (call $string_buffer_end %buffer))`,
    `${cleanUp} (if %buffer (then ${release(`(i32.load offset=${StringBuffer.string} %buffer)`)}))`,
  );
const untilNoMatch = (body: string): string =>
  `(block $done (loop $next ${body} (br_if $done (i32.eqz ${isGlobal})) ${orDone(matchNext)} (br $next)))`;

const REPLACE_WITH_TEXT = replacing(
  'replaceWithText',
  '',
  untilNoMatch(`${copyUpTo(matchStart)}
    (br_if $failed (call $js_string_GetSubstitution %ctx %buffer ${UNDEFINED} %subject ${matchStart} ${UNDEFINED} ${UNDEFINED}
      (i64.load offset=${VALUE_SIZE} %argv) %slots ${groupCount('%code')}))
    (local.set $from ${matchEnd})`),
);

const argument = (index: string): string => `(i32.add %values (i32.shl ${index} (i32.const 3)))`;
/** All the matches are found before the first call, which could change the pattern or read the last match. */
const REPLACE_WITH_FUNCTION = replacing(
  'replaceWithFunction',
  `(local $list i32) (local $grown i32) (local $used i32) (local $size i32) (local $groups i32) (local $stride i32)
  (local $values i32) (local $value i64)`,
  `(local.set $stride (i32.shl (local.tee $groups ${groupCount('%code')}) (i32.const 3)))
  (local.set $values ${add('%slots', Room.values)})
  ${untilNoMatch(`
    (if (i32.gt_u (i32.add %used %stride) %size) (then
      (local.set $size (i32.add (i32.shl %size (i32.const 1)) ${int(MAX_SLOT_BYTES)}))
      (br_if $failed (i32.eqz (local.tee $grown (call $js_realloc2 %ctx %list %size %values))))
      (local.set $list %grown)))
    (memory.copy (i32.add %list %used) %slots %stride)
    (local.set $used (i32.add %used %stride))`)}
  (local.set $slots %list)
  (loop $next
    (local.set $group (i32.const 0))
    (loop $fill
      (i64.store ${argument('%group')} (local.tee $value ${group('%group')}))
      (local.set $group ${add('%group', 1)})
      (br_if $fill (i32.and (i32.lt_u %group %groups) (i32.eqz ${isException('%value')}))))
    (i64.store ${argument('%groups')} ${tagging(matchStart, Tag.int)})
    (i64.store offset=${VALUE_SIZE} ${argument('%groups')} ${stringValue('%subject')})
    (if (i32.eqz ${isException('%value')}) (then
      (local.set $value (call $JS_Call %ctx (i64.load offset=${VALUE_SIZE} %argv) ${UNDEFINED} ${add('%groups', 2)} %values))))
    (loop $release
      ${free(`(i64.load ${argument(`(local.tee $group ${add('%group', -1)})`)})`)}
      (br_if $release %group))
    (br_if $failed ${isException('%value')})
    (drop (call $string_buffer_concat %buffer %subject %from ${matchStart}))
    (br_if $failed (call $string_buffer_concat_value_free %buffer %value))
    (local.set $from ${matchEnd})
    (br_if $next (i32.lt_u (local.tee $slots (i32.add %slots %stride)) (i32.add %list %used))))`,
  release('%list'),
);

/** Sets `regexp` and `code`. The shape gives the prototype, and says that a writable `lastIndex` is the one property. */
const IS_PLAIN = [
  isObject('%this'),
  `(i32.eq (i32.load offset=${JSObject.shape} (local.tee $regexp (i32.wrap_i64 %this))) (i32.load offset=${Realm.regexpShape} %ctx))`,
  `(i32.eq (i32.load16_u offset=${JSObject.classId} %regexp) ${int(ClassId.regexp)})`,
  `(local.tee $code ${charactersOf(`(i32.load offset=${BYTECODE} %regexp)`)})`,
];

function readFlagsDirectly(module: WatModule): void {
  const letters = Object.values(FLAG_GETTERS)
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(
      ([letter, mask]) => `(i32.store8 %end ${int(letter.charCodeAt(0))})
      (local.set $end (i32.add %end (i32.ne ${hasFlags('%code', mask)} (i32.const 0))))`,
    );
  const write = `(local.set $end %text) ${letters.join(' ')} (i32.store8 %end (i32.const 0))
    (local.set $result (call $JS_NewString %ctx %text))`;
  module.replace(
    'js_regexp_get_flags',
    `(param $ctx i32) (param $this i64) (result i64)
    (local $regexp i32) (local $code i32) (local $text i32) (local $end i32) (local $result i64)
    (if (i32.eqz ${all(...IS_PLAIN, '(call $flagsAreIntact %ctx)')})
      (then (return (call $js_regexp_get_flags.original %ctx %this))))
    ${withRoom('text', 16, write)}
    %result`,
  );
}

export function apply(module: WatModule): void {
  addChecks(module);
  addSearches(module);
  readFlagsDirectly(module);
  module.add([TEST, SEARCH_PLACE, EXEC, MATCH, SPLIT, REPLACE_WITH_TEXT, REPLACE_WITH_FUNCTION].join('\n'));

  const run = (name: string) => `(call $${name} ${SEARCH} %argv)`;
  const shortCut = (name: string, conditions: string[], fast: string) =>
    module.replace(
      name,
      `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (result i64)
      (local $regexp i32) (local $code i32) (local $subject i32) (local $slots i32) (local $result i64) (local $text i64)
      ${withRoom(
        'slots',
        Room.size,
        `(if ${all(
          ...IS_PLAIN,
          `(i64.lt_u (i64.load ${lastIndex}) (i64.const 0x80000000))`,
          isText('(local.tee $text (i64.load %argv))'),
          `(i32.le_u ${slotBytes('%code')} ${int(MAX_SLOT_BYTES)})`,
          ...conditions,
        )}
          (then
            (if ${hasTag('%text', Tag.string)} (then ${count('(i32.wrap_i64 %text)')})
              (else (local.set $text (call $JS_ToString %ctx %text))))
            (local.set $subject (i32.wrap_i64 %text))
            (local.set $result (if (result i64) ${isException('%text')} (then %text) (else ${fast})))
            ${free('%text')})
          (else (local.set $result (call $${name}.original %ctx %this %argc %argv))))`,
      )}
      %result`,
    );
  const lacks = (flags: number) => `(i32.eqz ${hasFlags('%code', flags)})`;
  const [exec, flags] = ['(call $execIsIntact %ctx)', '(call $flagsAreIntact %ctx)'];
  const second = `(i64.load offset=${VALUE_SIZE} %argv)`;
  const isTemplate = hasTag(second, Tag.string);
  const plainResult = lacks(Flag.namedGroups | Flag.indices);

  shortCut('js_regexp_exec', [plainResult], run('execPlainly'));
  shortCut('js_regexp_test', [exec], run('testPlainly'));
  shortCut('js_regexp_Symbol_search', [exec], run('searchPlainly'));
  shortCut('js_regexp_Symbol_match', [`(i32.or ${isGlobal} ${plainResult})`, exec, flags], run('matchPlainly'));
  shortCut(
    'js_regexp_Symbol_replace',
    [lacks(Flag.namedGroups), `(i32.or ${isTemplate} (call $JS_IsFunction %ctx ${second}))`, exec, flags],
    `(if (result i64) ${isTemplate} (then ${run('replaceWithText')}) (else ${run('replaceWithFunction')}))`,
  );
  const hasPlainLimit = `(i32.or ${hasTag(second, Tag.undefined)} ${hasTag(second, Tag.int)})`;
  shortCut(
    'js_regexp_Symbol_split',
    [lacks(Flag.sticky), hasPlainLimit, exec, flags, '(call $speciesIsIntact %ctx %slots)'],
    run('splitPlainly'),
  );
}
