/**
 * `with` on a typed array copied its old length, though converting the value may have shrunk the buffer, and so read
 * the memory after it. Upstream fixed this in 841dd03.
 *
 * In C: `js_typed_array_constructor_ta` copies element by element unless the source still has them all.
 */
import { JSObject } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'with reads nothing past a buffer that shrinks under it'];

export function apply(module: WatModule): void {
  module.patch(
    'js_typed_array_constructor_ta',
    `(i32.ne (i32.load16_u offset=${JSObject.classId} %?source) %classid)`,
    `(i32.or & (i32.lt_u (i32.load offset=${JSObject.elementCount} %?source) %len))`,
  );
}
