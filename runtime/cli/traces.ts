/** `--trace-boot` and `--trace-loop`: trace events as lines on standard error. */

import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { steadyTime } from '#platform/clock';
import { realStdio } from '#platform/stdio';
import type { Launch } from '../../builtins/env.ts';
import { type TraceEvent, Tracer } from '../core/trace.ts';

const isBootEvent = ({ kind }: TraceEvent): boolean => kind === 'boot' || kind === 'binding' || kind === 'module';
const milliseconds = (time: number, width: number): string => `${time.toFixed(2).padStart(width)} ms`;

function shortPlace(place: string): string {
  const folders = [process.cwd() + sep, `${pathToFileURL(process.cwd())}/`];
  return place.slice(folders.find((folder) => place.startsWith(folder))?.length ?? 0);
}

const LOOP_LINES: Partial<Record<TraceEvent['kind'], (name: string) => string>> = {
  phase: (name) => `${name} phase`,
  wait: () => 'wait, kept alive by',
};

/** Prints each loop event as it begins, so that what a callback prints comes after its line. */
function printLoopEvent({ kind, name, start, depth, place }: TraceEvent): void {
  const text = `${LOOP_LINES[kind]?.(name) ?? name}${place === undefined ? '' : `, from ${shortPlace(place)}`}`;
  realStdio.write(2, `[loop] ${milliseconds(start, 8)}  ${'  '.repeat(depth)}${text}\n`);
}

/** A step's line shows how long it took, so it is held back until the outermost step has ended. */
class BootPrinter {
  readonly #held: [event: TraceEvent, depth: number][] = [];
  #depth = 0;

  begin(event: TraceEvent): void {
    this.#held.push([event, this.#depth++]);
  }

  end(): void {
    if (--this.#depth > 0) return;
    const lines = this.#held.splice(0).map(([{ kind, name, start, duration }, depth]) => {
      const label = kind === 'boot' ? name : `${kind} ${name}`;
      return `[boot] ${milliseconds(start, 8)} ${milliseconds(duration, 7)}  ${'  '.repeat(depth)}${label}\n`;
    });
    realStdio.write(2, lines.join(''));
  }
}

/** Undefined unless the flags ask for a trace. Its times count from the start of the process. */
export function tracerFor(flags: Launch['flags']): Tracer | undefined {
  const followsCallbacks = flags['trace-loop'] === true;
  const boot = flags['trace-boot'] ? new BootPrinter() : undefined;
  if (!followsCallbacks && boot === undefined) return undefined;
  const sink = {
    onBegin(event: TraceEvent) {
      if (isBootEvent(event)) boot?.begin(event);
      else if (followsCallbacks) printLoopEvent(event);
    },
    onEnd: (event: TraceEvent) => isBootEvent(event) && boot?.end(),
  };
  const origin = steadyTime() - process.uptime() * 1000;
  const tracer = new Tracer(sink, { origin, followsCallbacks, maxEvents: Infinity });
  tracer.begin('boot', 'start the host and load the engine', undefined, origin);
  tracer.end();
  return tracer;
}
