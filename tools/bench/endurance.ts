/** Many sandboxes: their memory, a long run of them, and latency under load. */
import { runChild } from './child.ts';
import type { Measured } from './endurance-child.ts';
import { markdownTable, shortNumber } from './report.ts';

const THREADS = ['worker', 'inline'];

export function endurance(): string {
  const measure = <Name extends 'idle' | 'soak' | 'load'>(name: Name, thread: string) =>
    runChild<Measured<Name>>('endurance-child.ts', name, thread);
  const footprints = THREADS.map((thread) => {
    const marks = measure('soak', thread);
    const series = (key: 'mb' | 'descriptors' | 'threads') => marks.map((mark) => mark[key]).join(', ');
    return [thread, shortNumber(measure('idle', thread)), series('mb'), series('descriptors'), series('threads')];
  });
  const loads = THREADS.flatMap((thread) =>
    measure('load', thread).map((row) => [
      thread,
      String(row.inFlight),
      ...[row.perSecond, row.p50, row.p99].map(shortNumber),
    ]),
  );
  return [
    markdownTable(
      ['Mode', 'MB for each of 1,000 idle', 'Host MB after each 5,000 runs', 'Descriptors', 'Threads'],
      footprints,
    ),
    markdownTable(['Mode', 'Runs under way', 'Runs a second', 'p50 ms', 'p99 ms'], loads),
  ].join('\n\n');
}
