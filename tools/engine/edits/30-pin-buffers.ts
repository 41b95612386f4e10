/**
 * The buffer of a `WebAssembly.Memory` must stay where its modules know it to be.
 *
 * In C: `js_array_buffer_transfer` throws if `abuf->opaque` is set, which the engine itself never does.
 */
import { ArrayBufferData } from '../../../runtime/engine/layout.ts';
import { EXCEPTION } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/webassembly/sandbox.test.js', "a memory's buffer cannot be taken from under its module"];

export function apply(module: WatModule): void {
  const message = 'ArrayBuffer is not detachable and could not be cloned.';
  module.patch(
    'js_array_buffer_transfer',
    '(if (i32.load8_u offset=9 %?buffer) ...)',
    `(if (i32.load offset=${ArrayBufferData.isPinned} %?buffer) (then
      (call $JS_ThrowTypeError %ctx (i32.const "${message}") (i32.const 0))
      (return ${EXCEPTION}))) &`,
  );
}
