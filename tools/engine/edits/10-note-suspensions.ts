/**
 * Node names the top-level `await` that never settled. QuickJS frees a suspended frame that nothing can resume, so the
 * place is kept in the function's padding.
 *
 * In C: `async_func_resume` ends with `if (!s->is_completed) JS_VALUE_GET_OBJ(s->frame.cur_func)->pc = s->frame.cur_pc`.
 */
import { Frame } from '../../../runtime/engine/layout.ts';
import { SUSPENDED_PC } from '../../../runtime/engine/stalled.ts';
import type { WatModule } from '../wat.ts';

const AsyncState = { isCompleted: 32, frame: 56 } as const;

export const test = ['test/scripts.test.js', 'errors/unsettled-top-level-await.mjs'];

export function apply(module: WatModule): void {
  const field = (offset: number) => `(i32.load offset=${AsyncState.frame + offset} %s)`;
  module.surround(
    'async_func_resume',
    '',
    `(if (i32.eqz (i32.load offset=${AsyncState.isCompleted} %s))
      (then (i32.store offset=${SUSPENDED_PC} ${field(Frame.function)} ${field(Frame.pc)})))`,
  );
}
