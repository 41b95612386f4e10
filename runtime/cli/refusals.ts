/** Who hears what a script wanted and did not get: `minirt compare` if this is its side of a comparison, or else the user. */
import { appendFileSync } from 'node:fs';
import type { Refusal } from '../core/trace.ts';
import { type Denials, denialNoter, newDenials } from './denials.ts';

/** Names a file, which gets one line of JSON for each refusal. */
export const REFUSALS_VARIABLE = 'MINIRT_REFUSALS';
const MOST_REFUSALS = 10_000;

/** Plain data, which all the threads of a program share. */
export interface Witness {
  log?: string;
  denials?: Denials;
}

/** Takes the variable out of the environment, so that the script sees the same one as under Node. */
export function witnessFor(hasPermissions: boolean): Witness {
  const log = process.env[REFUSALS_VARIABLE];
  if (log === undefined) return hasPermissions ? { denials: newDenials() } : {};
  delete process.env[REFUSALS_VARIABLE];
  return { log };
}

export function refusalsTo({ log, denials }: Witness): ((refusal: Refusal) => void) | undefined {
  if (log === undefined) return denials && denialNoter(denials);
  const logged = new Set<string>();
  return (refusal) => {
    const line = `${JSON.stringify(refusal)}\n`;
    if (logged.has(line) || logged.size >= MOST_REFUSALS) return;
    logged.add(line);
    appendFileSync(log, line);
  };
}
