/**
 * The interpreter polls once in 10,000 jumps and calls, however much code lies between them. So a call also counts by
 * the size of the function and its frame, and a long jump back by its length.
 *
 * In C: `interrupt_counter` also goes down by one for each 128 bytes of a function's code and frame as it starts, and
 * of a jump backwards.
 */
import { Bytecode } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'the engine looks at the clock during %s, though it has few jumps'];

export function apply(module: WatModule): void {
  const count = (bytes: string) =>
    `(global.set $pollCountdown (i32.sub (global.get $pollCountdown) (i32.shr_u ${bytes} (i32.const 7))))`;
  const countIfBack = (offset: string) =>
    `(if (i32.lt_s (local.tee $scratch32 ${offset}) (i32.const 0)) (then ${count(`(i32.sub (i32.const 0) %scratch32)`)}))`;
  const precede = (code: string, addition: string) => module.patch('JS_CallInternal', code, `${addition} &`);

  precede(
    '(loop $restart',
    count(`(i32.add (i32.load offset=${Bytecode.codeLength} %b) (i32.sub %stack_buf %local_buf))`),
  );
  for (const load of ['i32.load align=1', 'i32.load16_s align=1']) {
    precede(`(local.set $pc (i32.add %pc (${load} %pc)))`, countIfBack(`(${load} %pc)`));
  }
  for (const branch of ['$op.if_true', '$op.if_false']) {
    module.insertAt('JS_CallInternal', branch, countIfBack('(i32.load align=1 %pc)'));
  }
}
