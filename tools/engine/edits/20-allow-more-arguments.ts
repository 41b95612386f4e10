/**
 * A spread or `apply` could pass 65,534 arguments. V8 takes what fits on its stack: about 120,000 on Node's main
 * thread, and four times that on a worker.
 *
 * In C: `build_arg_list` has a higher limit, and past it reports a stack overflow, as V8 does.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/many-arguments.js'];

const MAX_ARGUMENTS = 500_000;

export function apply(module: WatModule): void {
  module.patch(
    'build_arg_list',
    '(i64.ge_s *length (i64.const 65535)) (then * (call $JS_ThrowRangeError %?ctx ...)',
    `(i64.gt_s *length (i64.const ${MAX_ARGUMENTS})) (then (call $JS_ThrowStackOverflow %?ctx)`,
  );
}
