/**
 * Once an async generator had ended it answered one waiting request, and the others waited for ever. And if a `then`
 * getter called `next` while a result was being delivered, the generator was resumed in the middle of an `await`, which
 * ended in a failed assertion. Upstream removed that assertion in e7b9f21.
 *
 * In C: `js_async_generator_resume_next` stops if it finds that someone else has resumed the generator, and repeats
 * while an ended one has requests. It also runs after an ended generator has awaited the value given to `return`.
 */
import { loadPayload } from '../values.ts';
import type { WatModule } from '../wat.ts';

const [STATE, QUEUE] = [4, 12];
const [EXECUTING, COMPLETED] = [3, 5];
/** The `magic` of `js_async_generator_resolve_function` is at least this after such a `return`. */
const AFTER_RETURN = 2;

export const test = ['test/engine/built-ins.test.js', 'an async generator answers every request'];

export function apply(module: WatModule): void {
  const isIn = (state: number) => `(i32.eq (i32.load offset=${STATE} %s) (i32.const ${state}))`;
  module.prepend('js_async_generator_resume_next', '(local $repeating i32)');
  module.insertAt(
    'js_async_generator_resume_next',
    '$next_request',
    `(br_if $done (i32.and %repeating ${isIn(EXECUTING)})) (local.set $repeating (i32.const 1))`,
  );
  module.copy('js_async_generator_resume_next', 'answerRequest');
  module.add(`
    (func $answerAfterEnd (param $ctx i32) (param $s i32)
      (loop $next
        (if (i32.and ${isIn(COMPLETED)} (i32.ne (i32.load offset=${QUEUE} %s) (i32.add %s (i32.const ${QUEUE}))))
          (then (call $answerRequest %ctx %s) (br $next)))))`);
  module.replace(
    'js_async_generator_resume_next',
    '(param $ctx i32) (param $s i32) (call $answerRequest %ctx %s) (call $answerAfterEnd %ctx %s)',
  );
  module.surround(
    'js_async_generator_resolve_function',
    '',
    `(if (i32.ge_s %magic (i32.const ${AFTER_RETURN})) (then (call $answerAfterEnd %ctx ${loadPayload('(i64.load %func_data)')})))`,
  );
}
