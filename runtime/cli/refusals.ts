/** How minirt's side of a comparison tells `minirt compare` what the script wanted and did not get. */
import { appendFileSync } from 'node:fs';
import type { Refusal } from '../core/trace.ts';

/** Names a file, which gets one line of JSON for each refusal. */
export const REFUSALS_VARIABLE = 'MINIRT_REFUSALS';
const MOST_REFUSALS = 10_000;

/** Takes the variable out of the environment, so that the script sees the same one as under Node. */
export function refusalLog(): ((refusal: Refusal) => void) | undefined {
  const file = process.env[REFUSALS_VARIABLE];
  if (file === undefined) return undefined;
  delete process.env[REFUSALS_VARIABLE];
  const logged = new Set<string>();
  return (refusal) => {
    const line = `${JSON.stringify(refusal)}\n`;
    if (logged.has(line) || logged.size >= MOST_REFUSALS) return;
    logged.add(line);
    appendFileSync(file, line);
  };
}
