import { t } from '../runtime/core/codecs.ts';
import { op } from './env.ts';

/** How `lib` reports on itself. Each report does nothing unless somebody is listening. */
export const trace = {
  begin: op.guest([t.oneOf('callback', 'pending'), t.string, t.string], t.void, (env, kind, name, place) =>
    env.tracer?.begin(kind, name, place),
  ),
  end: op.guest([], t.void, (env) => env.tracer?.end()),
  /** Where a function awaits, if the engine made this promise handler to resume it. */
  placeOfAwait: op.guest(
    [t.guest],
    t.optional(t.record({ file: t.string, line: t.number, column: t.number })),
    (env, handler) => env.engine.reflection.placeOfAwait(handler),
  ),
  refused: op.guest([t.oneOf('Unsupported', 'Env'), t.string], t.void, (env, reason, resource) =>
    env.grants.onRefusal?.({ reason, resource }),
  ),
};
