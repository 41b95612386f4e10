import type { TraceEvent } from 'minirt';
import { byId, element } from './dom.ts';
import { labelOf, milliseconds, shortPlace } from './words.ts';

const MAX_ROWS = 400;

interface Branch {
  event: TraceEvent;
  children: Branch[];
}

const endOf = ({ start, duration }: TraceEvent): number => start + duration;

/** An event comes after those inside it, which gives their order. A browser's clock may be too coarse to. */
function nest(trace: TraceEvent[]): Branch[] {
  const branches: Branch[] = [];
  for (const event of trace) {
    const first = branches.findLastIndex((earlier) => earlier.event.depth <= event.depth) + 1;
    branches.push({ event, children: branches.splice(first) });
  }
  return branches;
}

/** The events that are `wanted`, in the order in which they began, each with its depth among them. */
function flatten(branches: Branch[], wanted: (event: TraceEvent) => boolean, depth = 0): TraceEvent[] {
  return branches.flatMap(({ event, children }) =>
    wanted(event) && labelOf(event) !== undefined
      ? [{ ...event, depth }, ...flatten(children, wanted, depth + 1)]
      : flatten(children, wanted, depth),
  );
}

function rowOf(event: TraceEvent, from: number, length: number): HTMLElement {
  const { kind, place = '', start, duration, depth } = event;
  const percent = (time: number) => `${(100 * time) / length}%`;
  const label = labelOf(event) as string;
  const [, file = '', line = ''] = /^(.*):(\d+):\d+$/.exec(shortPlace(place)) ?? [];
  const bar = element('span', {
    className: 'span',
    style: `left: ${percent(start - from)}; width: ${percent(duration)}`,
  });
  return element(
    'li',
    { className: kind, title: `${label} ${shortPlace(place)}\nat ${milliseconds(start)}` },
    element(
      'span',
      { className: 'label', style: `padding-left: ${Math.min(depth, 6) * 1.5}ch` },
      element('span', { className: 'name' }, label),
      element('small', { className: 'file' }, file),
      element('small', { className: 'line' }, line && `:${line}`),
    ),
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
  const branches = nest(trace);
  const isLoading = ({ kind }: TraceEvent) => kind === 'boot' || kind === 'binding' || kind === 'module';
  draw('boot', flatten(branches, isLoading));
  draw(
    'loop',
    flatten(branches, (event) => !isLoading(event)),
  );
}
