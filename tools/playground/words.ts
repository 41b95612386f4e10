/** The page's own words for what minirt says to an embedder. */
import type { SandboxError, TraceEvent } from 'minirt';
import type { PageLimits } from './project.ts';

export const milliseconds = (time: number): string => `${time.toFixed(time < 10 ? 2 : time < 100 ? 1 : 0)} ms`;

/** A guest's path or URL as the tabs name it. */
export function shortPlace(place: string): string {
  const path = place.replace(/^(file:\/\/)?\/app\//, '');
  try {
    return place.startsWith('file:') ? decodeURIComponent(path) : path;
  } catch {
    return path;
  }
}

const EVENT_NAMES = new Map([
  ['apply this start', 'start the process'],
  ['host: runFile', 'main script'],
  ['host: settle', 'answer from the page'],
  ['work on the host', 'a call to the page'],
  ['too many events', 'later events were not recorded'],
]);

/** Undefined for a step of the page's own, which gets no row. */
export function labelOf({ kind, name }: TraceEvent): string | undefined {
  const own = EVENT_NAMES.get(name) ?? name;
  if (own.startsWith('host: ')) return undefined;
  if (kind === 'wait') return 'wait, kept alive by';
  if (kind === 'phase') return `${own} phase`;
  return kind === 'binding' || kind === 'module' ? `${kind} ${own}` : own;
}

/** minirt's errors name the option that would help, and a visitor can set none. */
export const withoutOptions = (text: string): string =>
  text
    .replace(/(?<=has been restricted\. )Use [^.\n]{1,60} to grant it\./g, 'The playground does not allow it.')
    .replace(/ \(limits\.\w+\)/g, '');

export function describeFailure({ code, message }: SandboxError, limits: PageLimits): [status: string, text: string] {
  const reached = (name: string, amount: string): [string, string] => [
    `Out of ${name}`,
    `The script was stopped at its ${name} limit of ${amount}. You can raise it at the top of the page.`,
  ];
  if (code === 'ERR_MINIRT_TIME_LIMIT') return reached('time', `${limits.timeMs} ms`);
  if (code === 'ERR_MINIRT_MEMORY_LIMIT') return reached('memory', `${limits.memoryMb} MB`);
  if (code === 'ERR_MINIRT_OUTPUT_LIMIT') return ['Too much output', reached('output', `${limits.outputMb} MB`)[1]];
  return ['Failed', withoutOptions(message)];
}
