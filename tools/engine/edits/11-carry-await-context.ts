/**
 * Carries the asynchronous context across `await` without a call into `lib`, which would make each one nearly twice as
 * dear. The hook is not a function but `lib/internal/loop/context.js`, whose first two fields are `current` and `latest`.
 * Its third says whether to do this, or to leave `await` to the hook for reactions as well.
 *
 * In C: an `await` has no promise to resolve next, so `perform_promise_then` keeps the context and a mark in those two
 * places. `promise_reaction_job` finds them there, and makes the context current while the handler runs.
 */
import { hookAddress, JSObject } from '../../../runtime/engine/layout.ts';
import { free, hasHook, UNDEFINED, withArguments } from '../snippets.ts';
import { retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'an await resumes in the context that it left'];

/** The integer 1, where there would be a function. */
const MARK = '(i64.const 1)';
const FIELDS = `(i32.load offset=${JSObject.properties} (i32.load (i32.const ${hookAddress('awaitContext')})))`;
const [LATEST, CARRIES_AWAITS] = [8, 16];

export function apply(module: WatModule): void {
  module.add(`
    (func $awaitInContext (param $ctx i32) (param $promise i64) (param $handlers i32) (result i32)
      (local $args i32) (local $status i32)
      ${withArguments(
        [`(i64.load ${FIELDS})`, MARK],
        '(local.set $status (call $perform_promise_then.original %ctx %promise %handlers %args))',
      )}
      %status)`);
  module.prepend(
    'perform_promise_then',
    `(if (i32.and ${hasHook('awaitContext')} (i64.eq (i64.load %next) ${UNDEFINED}))
      (then (if (i32.load offset=${CARRIES_AWAITS} ${FIELDS}) (then (return (call $awaitInContext %ctx %promise %handlers))))))`,
  );
  const rest = [16, 24, 32].map((offset) => `(i64.load offset=${offset} %argv)`);
  module.replace(
    'promise_reaction_job',
    `(param $ctx i32) (param $argc i32) (param $argv i32) (result i64)
      (local $args i32) (local $frame i64) (local $outer i64) (local $inner i64) (local $result i64)
    (if (i64.ne (i64.load offset=8 %argv) ${MARK}) (then (return (call $promise_reaction_job.original %ctx %argc %argv))))
    (local.set $frame (i64.load %argv))
    (local.set $outer (i64.load ${FIELDS}))
    (i64.store ${FIELDS} ${retained('frame')})
    ${withArguments([UNDEFINED, UNDEFINED, ...rest], '(local.set $result (call $promise_reaction_job.original %ctx %argc %args))')}
    (local.set $inner (i64.load ${FIELDS}))
    (i64.store ${FIELDS} %outer)
    (local.set $outer (i64.load offset=${LATEST} ${FIELDS}))
    (i64.store offset=${LATEST} ${FIELDS} %inner)
    ${free('%outer')}
    %result`,
  );
}
