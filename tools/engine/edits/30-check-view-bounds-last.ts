/**
 * A typed array's constructor checked the bounds of its buffer and then read `prototype` from `new.target`, which can
 * shrink the buffer. The view then reached past it. Upstream fixed this in 68caa5f.
 *
 * In C: given a buffer, `js_typed_array_constructor` takes the standard's steps in their order, so that every call of
 * the program's code comes before the checks.
 */
import { ArrayBufferData, ClassId } from '../../../runtime/engine/layout.ts';
import { EXCEPTION, free, isObject, UNDEFINED, withRoom } from '../snippets.ts';
import { classOf, failed, loadPayload, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

const [MAX_LENGTH, DETACHED] = [4, 8];

export const test = ['test/engine/built-ins.test.js', 'a view never reaches past a buffer that shrinks as it is made'];

export function apply(module: WatModule): void {
  const { table } = module.find('js_typed_array_constructor', '(i32.load8_u (i32.add %? (i32.const ?table)))');
  const refuse = (condition: string, message: string) =>
    `(if ${condition} (then (call $JS_ThrowRangeError %ctx (i32.const "${message}") (i32.const 0)) (return (i32.const -1))))`;
  const isUnaligned = (bytes: string) => `(i64.lt_u (i64.ctz ${bytes}) %shift)`;
  module.add(`
    (func $attachView (param $ctx i32) (param $view i64) (param $argv i32) (param $index i32) (result i32)
      (local $buffer i64) (local $shift i64) (local $offset i64) (local $length i64) (local $size i64)
      (local $hasLength i32) (local $tracks i32)
      (local.set $buffer (i64.load %argv))
      (local.set $shift (i64.load8_u offset=${table} ${classOf('%view')}))
      (if (call $JS_ToIndex %ctx %index (i64.load offset=8 %argv)) (then (return (i32.const -1))))
      ${refuse(isUnaligned('(local.tee $offset (i64.load %index))'), 'invalid offset')}
      (if (local.tee $hasLength (i64.ne (i64.load offset=16 %argv) ${UNDEFINED})) (then
        (if (call $JS_ToIndex %ctx %index (i64.load offset=16 %argv)) (then (return (i32.const -1))))))
      (if (i32.load8_u offset=${DETACHED} ${loadPayload('%buffer')})
        (then (call $JS_ThrowTypeErrorDetachedArrayBuffer %ctx) (return (i32.const -1))))
      (local.set $size (i64.load32_u offset=${ArrayBufferData.length} ${loadPayload('%buffer')}))
      ${refuse('(i64.gt_u %offset %size)', 'invalid offset')}
      (local.set $length (i64.shr_u (i64.sub %size %offset) %shift))
      (if %hasLength
        (then ${refuse('(i64.gt_u (i64.load %index) %length)', 'invalid length')} (local.set $length (i64.load %index)))
        (else
          (local.set $tracks (i32.ge_s (i32.load offset=${MAX_LENGTH} ${loadPayload('%buffer')}) (i32.const 0)))
          ${refuse(`(i32.and (i32.eqz %tracks) ${isUnaligned('%size')})`, 'invalid length')}))
      (call $typed_array_init %ctx %view ${retained('buffer')} %offset %length %tracks))`);
  module.replace(
    'js_typed_array_constructor',
    `(param $ctx i32) (param $target i64) (param $argc i32) (param $argv i32) (param $class i32) (result i64)
    (local $view i64) (local $frame i32)
    (block $other
      (br_if $other (i32.eqz ${isObject('(i64.load %argv)')}))
      (br_if $other (i32.gt_u (i32.sub ${classOf('(i64.load %argv)')} (i32.const ${ClassId.arrayBuffer}))
        (i32.const ${ClassId.sharedArrayBuffer - ClassId.arrayBuffer})))
      (if ${failed('(local.tee $view (call $js_create_from_ctor %ctx %target %class))')} (then (return %view)))
      ${withRoom('frame', 16, `(if (call $attachView %ctx %view %argv %frame) (then ${free('%view')} (local.set $view ${EXCEPTION})))`)}
      (return %view))
    (call $js_typed_array_constructor.original %ctx %target %argc %argv %class)`,
  );
}
