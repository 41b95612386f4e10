import type { TraceEvent } from 'minirt';
import { byId, element } from './dom.ts';

const MAX_ROWS = 400;

const endOf = ({ start, duration }: TraceEvent): number => start + duration;
const milliseconds = (time: number): string => `${time.toFixed(time < 10 ? 2 : time < 100 ? 1 : 0)} ms`;

function rowOf({ kind, name, place = '', start, duration, depth }: TraceEvent, from: number, length: number) {
  const percent = (time: number) => `${(100 * time) / length}%`;
  const label = ['boot', 'callback', 'wait'].includes(kind) ? name : `${kind} ${name}`;
  const where = element('small', {}, ` ${place.replace(/^(file:\/\/)?\/app\//, '')}`);
  const bar = element('span', {
    className: 'span',
    style: `left: ${percent(start - from)}; width: ${percent(duration)}`,
  });
  return element(
    'li',
    { className: kind, title: `${kind}: ${name} ${place}\nat ${milliseconds(start)}` },
    element('span', { className: 'name', style: `padding-left: ${Math.min(depth, 8) * 2}ch` }, label, where),
    element('span', { className: 'track' }, bar),
    element('span', { className: 'time' }, milliseconds(duration)),
  );
}

function draw(id: 'boot' | 'loop', all: TraceEvent[]): void {
  const events = all.slice(0, MAX_ROWS);
  const from = events[0]?.start ?? 0;
  const length = Math.max(from, ...events.map(endOf)) - from;
  const rows = events.map((event) => rowOf(event, from, length || 1));
  if (all.length > MAX_ROWS) rows.push(element('li', { className: 'note' }, 'Later events are not shown.'));
  byId(id).replaceChildren(...rows);
  byId(`${id}-summary`).textContent = events.length === 0 ? '' : `${events.length} events in ${milliseconds(length)}`;
}

/** One row for each event. What is loaded on first use belongs with the boot, whenever that happens. */
export function drawTimelines(trace: TraceEvent[]): void {
  const events = trace.toSorted((a, b) => a.start - b.start || a.depth - b.depth);
  const isLoading = ({ kind }: TraceEvent) => kind === 'boot' || kind === 'binding' || kind === 'module';
  draw('boot', events.filter(isLoading));
  draw(
    'loop',
    events.filter((event) => !isLoading(event)),
  );
}
