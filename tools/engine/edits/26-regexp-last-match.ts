/**
 * `RegExp.lastMatch` and its kin. A match only notes its pattern, its text and where it began, and the first getter
 * matches there again. Matches that `lib` makes do not count, so `console.log` leaves the program's alone.
 *
 * In C: `lre_exec` keeps those three in the context, in the places for the prototypes of classes that have none, which
 * are marked and freed with it. `RegExp` has more accessors in its list of functions.
 */

import {
  Bytecode,
  ClassId,
  Context,
  Frame,
  JSObject,
  Runtime,
  Tag,
  Text,
  VALUE_SIZE,
} from '../../../runtime/engine/layout.ts';
import { add, count } from '../objects.ts';
import {
  charactersOf,
  EXEC_ARGUMENTS,
  EXEC_SIGNATURE,
  groupCount,
  int,
  isWide,
  lengthOf,
  Realm,
  slotBytes,
  stringValue,
} from '../regexp-snippets.ts';
import { EXCEPTION, free, isObject, UNDEFINED } from '../snippets.ts';
import { hasTag, RUNTIME } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** No class, and the three classes of functions that are not bytecode. `input` is a string only once it has been
 * assigned. `start` is a number, until a getter swaps it for a string that holds the slots. */
const Last = { start: 0, code: 12 * VALUE_SIZE, subject: 14 * VALUE_SIZE, input: 15 * VALUE_SIZE };
const Part = { input: 10, lastParen: 11, leftContext: 12, rightContext: 13 };
const PARTS = {
  input: Part.input,
  $_: Part.input,
  lastMatch: 0,
  '$&': 0,
  lastParen: Part.lastParen,
  '$+': Part.lastParen,
  leftContext: Part.leftContext,
  '$`': Part.leftContext,
  rightContext: Part.rightContext,
  "$'": Part.rightContext,
  ...Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`$${index + 1}`, index + 1])),
};
const WITH_BYTECODE = [
  ClassId.function,
  ClassId.generatorFunction,
  ClassId.asyncFunction,
  ClassId.asyncGeneratorFunction,
];
/** The first bytes of the name of a file of `lib`. */
const LIB_PREFIX = Buffer.from('node:').readUIntLE(0, 5);

export const test = ['test/engine/regexp.test.js', 'the last match can be read from RegExp'];

const findState = `(local.set $state (i32.load offset=${Realm.classPrototypes} %ctx))`;
const kept = (field: keyof typeof Last) => `(i64.load offset=${Last[field]} %state)`;
const put = (field: keyof typeof Last, value: string) =>
  `${free(kept(field))} (i64.store offset=${Last[field]} %state ${value})`;

function recordMatches(module: WatModule): void {
  const runtime = (field: keyof typeof Runtime) =>
    `(i32.load offset=${Runtime[field]} (i32.load offset=${Context.runtime} %ctx))`;
  const hasBytecode = WITH_BYTECODE.map((id) => `(i32.eq %class ${int(id)})`).reduce((a, b) => `(i32.or ${a} ${b})`);
  module.add(`
    (func $libIsMatching (param $ctx i32) (result i32) (local $frame i32) (local $function i32) (local $class i32) (local $file i32)
      (local.set $frame ${runtime('frame')})
      (loop $outwards
        (if (i32.eqz %frame) (then (return (i32.const 0))))
        (local.set $function (i32.load offset=${Frame.function} %frame))
        (local.set $class (select (i32.load16_u offset=${JSObject.classId} %function) (i32.const 0)
          ${isObject(`(i64.load offset=${Frame.function} %frame)`)}))
        (local.set $frame (i32.load offset=${Frame.previous} %frame))
        (br_if $outwards (i32.eqz ${hasBytecode})))
      (local.set $file (i32.load offset=${Bytecode.filename} (i32.load offset=${JSObject.payload} %function)))
      ;; A name that is a number has no string.
      (if (i32.le_s %file (i32.const 0)) (then (return (i32.const 0))))
      (local.set $file (i32.load (i32.add ${runtime('atoms')} (i32.shl %file (i32.const 2)))))
      (i64.eq (i64.const ${LIB_PREFIX}) (i64.and (i64.load offset=${Text.characters} align=1 %file) (i64.const 0xffffffffff))))`);
  const hold = (field: 'code' | 'subject', characters: string) => `
    (local.set $string ${add(characters, -Text.characters)})
    (if (i64.ne ${kept(field)} ${stringValue('%string')}) (then ${count('%string')} ${put(field, stringValue('%string'))}))`;
  module.copy('lre_exec', 'findMatch');
  module.replace(
    'lre_exec',
    `${EXEC_SIGNATURE} (local $outcome i32) (local $state i32) (local $string i32)
    (if (i32.ne (local.tee $outcome (call $findMatch ${EXEC_ARGUMENTS})) (i32.const 1)) (then (return %outcome)))
    (if (i32.eqz (call $libIsMatching %ctx)) (then
      ${findState}
      ${hold('code', '%code')}
      ${hold('subject', '%text')}
      (if ${hasTag(kept('input'), Tag.string)} (then ${put('input', UNDEFINED)}))
      (if ${hasTag(kept('start'), Tag.string)} (then ${free(kept('start'))}))
      (i64.store offset=${Last.start} %state (i64.extend_i32_u (i32.shr_u (i32.sub (i32.load %slots) %text) %wide)))))
    (i32.const 1)`,
  );
}

function addAccessors(module: WatModule): void {
  const empty = '(call $JS_NewString %ctx (i32.const ""))';
  const is = (part: keyof typeof Part) => `(i32.eq %part ${int(Part[part])})`;
  const indexOf = (address: string) => `(i32.shr_u (i32.sub ${address} %text) %wide)`;
  module.add(`
    (func $getLastMatch (param $ctx i32) (param $this i64) (param $part i32) (result i64)
      (local $state i32) (local $subject i32) (local $slots i32) (local $code i32) (local $text i32) (local $index i32)
      (local $length i32) (local $wide i32) (local $from i32) (local $to i32)
      ${findState}
      (if (i32.and ${is('input')} ${hasTag(kept('input'), Tag.string)})
        (then ${count(`(i32.wrap_i64 ${kept('input')})`)} (return ${kept('input')})))
      (if (i32.eqz ${hasTag(kept('subject'), Tag.string)}) (then (return ${empty})))
      (local.set $subject (i32.wrap_i64 ${kept('subject')}))
      (local.set $length ${lengthOf('%subject')})
      (if ${is('input')} (then ${count('%subject')} (return ${kept('subject')})))
      (local.set $code ${charactersOf(`(i32.wrap_i64 ${kept('code')})`)})
      (local.set $text ${charactersOf('%subject')})
      (local.set $wide ${isWide('%subject')})
      (if (i32.eqz ${hasTag(kept('start'), Tag.string)}) (then
        (local.set $index (i32.wrap_i64 ${kept('start')}))
        (local.set $from (call $js_alloc_string_rt ${RUNTIME} ${slotBytes('%code')} (i32.const 0)))
        (if (i32.eqz %from) (then (return (call $failMatch %ctx))))
        (local.set $slots ${charactersOf('%from')})
        (if (i32.ne (call $findMatch ${EXEC_ARGUMENTS}) (i32.const 1))
          (then ${free(stringValue('%from'))} (return (call $failMatch %ctx))))
        (i64.store offset=${Last.start} %state ${stringValue('%from')})))
      (local.set $slots ${charactersOf(`(i32.wrap_i64 ${kept('start')})`)})
      (if ${is('leftContext')}
        (then (return (call $js_sub_string %ctx %subject (i32.const 0) ${indexOf('(i32.load %slots)')}))))
      (if ${is('rightContext')}
        (then (local.set $from (i32.load offset=4 %slots)) (local.set $to (i32.add %text (i32.shl %length %wide))))
        (else
          (if ${is('lastParen')} (then
            (local.set $part ${add(groupCount('%code'), -1)})
            (local.set $part (select %part (i32.const 1) %part))))
          (if (i32.lt_u %part ${groupCount('%code')}) (then
            (local.set $from (i32.load (local.tee $to (i32.add %slots (i32.shl %part (i32.const 3))))))
            (local.set $to (i32.load offset=4 %to))))))
      (if (i32.or (i32.eqz %from) (i32.eqz %to)) (then (return ${empty})))
      (call $js_sub_string %ctx %subject ${indexOf('%from')} ${indexOf('%to')}))

    (func $setLastMatch (param $ctx i32) (param $this i64) (param $value i64) (param $part i32) (result i64) (local $state i32)
      (if ${is('input')} (then
        (if ${hasTag('(local.tee $value (call $JS_ToString %ctx %value))', Tag.exception)} (then (return ${EXCEPTION})))
        ${findState}
        ${put('input', '%value')}))
      ${UNDEFINED})

    (func $failMatch (param $ctx i32) (result i64)
      (call $JS_ThrowInternalError %ctx (i32.const "out of memory in regexp execution") (i32.const 0))
      ${EXCEPTION})`);
}

/** A list of `JSCFunctionListEntry`: a name, then flags, a kind and a magic number in one word, then two words by kind. */
function listMembers(module: WatModule): void {
  const [method, accessor, accessorWithMagic] = [0x003, 0x101, 0x201];
  const name = (text: string) => module.addData(Buffer.from(`${text}\0`));
  const [get, set] = [module.pointerTo('getLastMatch'), module.pointerTo('setLastMatch')];
  const entries = [
    ...Object.entries(PARTS).map(([key, part]) => [name(key), accessorWithMagic | (part << 16), get, set]),
    [name('escape'), method, 1, module.pointerTo('js_regexp_escape')],
    [name('[Symbol.species]'), accessor, module.pointerTo('js_get_this'), 0],
  ];
  const list = module.addData(new Uint8Array(Uint32Array.from(entries.flat()).buffer));
  module.patch(
    'JS_AddIntrinsicRegExp',
    `${UNDEFINED} * (i32.const 2)`,
    `${UNDEFINED} ${int(list)} ${int(entries.length)}`,
  );
}

export function apply(module: WatModule): void {
  recordMatches(module);
  addAccessors(module);
  listMembers(module);
}
