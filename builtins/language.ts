import { t } from '../runtime/core/codecs.ts';
import { parseDate } from '../runtime/dates/date-parse.ts';
import { timeZoneName } from '../runtime/dates/time-zone.ts';
import { block } from '../runtime/platform/machine.ts';
import { op } from './env.ts';

/** Short enough that a limit or Ctrl-C is noticed soon. */
export const LONGEST_NAP_MS = 20;

/** What `lib/internal/language` needs to fill the engine's gaps. */
export const language = {
  parseDate: op.reads([t.string], t.number, (env, text) => parseDate(text, env.launch.timeZone)),
  parseDecimal: op.pure([t.string], t.number, (_, text) => Number(text)),
  printShortest: op.pure([t.number, t.uint32, t.uint32], t.string, (_, number, radix, withExponent) =>
    withExponent ? number.toExponential() : number.toString(radix),
  ),
  timeZoneName: op.reads([t.number], t.string, (env, time) => timeZoneName(env.launch.timeZone, time)),
  /** Blocks for at most `ms`, and perhaps for much less. */
  nap: op.reads([t.number], t.void, (_, ms) => block(Math.min(ms || 0, LONGEST_NAP_MS))),
};
