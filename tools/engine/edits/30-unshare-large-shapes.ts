/**
 * Two objects that are given the same keys in turn share a shape, which was copied for each key. Two tables filled side
 * by side took quadratic time.
 *
 * In C: when `add_property` must copy a large shape, the copy is the object's own for good.
 */
import { JSObject, Shape } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

const MOST_SHARED_KEYS = 256;

export const test = ['test/engine/growth.test.js', 'objects that are filled side by side grow in linear time'];

export function apply(module: WatModule): void {
  const shape = `(i32.load offset=${JSObject.shape} %p)`;
  module.prepend(
    'add_property',
    `(if (i32.ge_u (i32.load offset=${Shape.count} ${shape}) (i32.const ${MOST_SHARED_KEYS})) (then
      (if (i32.gt_u (i32.load ${shape}) (i32.const 1)) (then
        (if (call $js_shape_prepare_update %ctx %p (i32.const 0)) (then (return (i32.const 0))))))))`,
  );
}
