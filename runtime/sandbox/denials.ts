import type { Refusal } from '../core/trace.ts';

const MOST_REPORTED = 1000;
const LONGEST_RESOURCE = 4096;

/** Passes on each denial once. The bounds keep a guest from flooding the embedder, or this set. */
export function reportingOnce(report: (denial: { permission: string; resource: string }) => void) {
  const reported = new Set<string>();
  return ({ reason: permission, resource: whole }: Refusal): void => {
    const resource = whole.slice(0, LONGEST_RESOURCE);
    const key = `${permission} ${resource}`;
    if (permission === 'Unsupported' || permission === 'Env' || reported.has(key) || reported.size >= MOST_REPORTED)
      return;
    reported.add(key);
    report({ permission, resource });
  };
}
