/** Many sandboxes: their memory, a long run of them, and latency under load. */
import { runChild } from './child.ts';
import type { Measured } from './endurance-child.ts';
import { quantile } from './measure.ts';
import type { NeighbourTimes } from './neighbours-child.ts';
import { markdownTable, shortNumber } from './report.ts';

const THREADS = ['worker', 'inline'];

function neighboursTable(): string {
  const { quiet, spinning, disposing } = runChild<NeighbourTimes>('neighbours-child.ts');
  const rows = Object.entries({
    'A call, with no spinner': quiet,
    'A call, while two guests spin': spinning,
    '`dispose`, while two guests spin': disposing,
  });
  return markdownTable(
    ['Among 200 lasting sandboxes', 'p50 ms', 'p99 ms', 'Slowest ms'],
    rows.map(([title, times]) => [title, ...[0.5, 0.99, 1].map((share) => shortNumber(quantile(times, share)))]),
  );
}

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
    neighboursTable(),
  ].join('\n\n');
}
