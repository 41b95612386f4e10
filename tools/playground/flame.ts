/** A flame chart: time runs to the right, and each function lies under its caller. */
import type { CpuProfile } from 'minirt';
import { byId, element } from './dom.ts';
import { milliseconds, shortPlace } from './words.ts';

interface Frame {
  name: string;
  place: string;
  kind: 'script' | 'library' | 'host' | 'idle';
}

/** A call, as the samples from one up to another saw it. */
interface Bar extends Frame {
  depth: number;
  from: number;
  to: number;
}

const [DEEPEST, MOST_BARS, ROW_HEIGHT] = [40, 2000, 19];
const RUNTIME: Frame = { name: 'minirt', place: '', kind: 'library' };

function frameOf({ functionName, url, lineNumber, columnNumber }: CpuProfile['nodes'][number]['callFrame']): Frame {
  if (functionName === '(idle)') return { name: 'waiting', place: '', kind: 'idle' };
  const [, inHost] = /^host: (.*)/.exec(functionName) ?? [];
  if (inHost?.endsWith('(waiting)')) return { name: inHost, place: '', kind: 'idle' };
  if (url === '') return { name: inHost ?? functionName, place: '', kind: inHost === undefined ? 'library' : 'host' };
  if (url.startsWith('node:')) return { name: functionName || url, place: url, kind: 'library' };
  const place = `${shortPlace(url)}:${lineNumber + 1}`;
  return {
    name: functionName || (lineNumber === 0 && columnNumber === 0 ? 'top level' : 'anonymous'),
    place,
    kind: 'script',
  };
}

/** Of the library's frames, only the one that a script has called is shown. */
function stackWith(stack: Frame[], frame: Frame): Frame[] {
  const caller = stack.at(-1);
  if (frame.kind === 'script') return caller === RUNTIME ? [frame] : [...stack, frame].slice(0, DEEPEST);
  if (caller === undefined) return [frame.kind === 'idle' ? frame : RUNTIME];
  return caller.kind === 'script' || (frame.kind === 'host' && caller !== RUNTIME) ? [...stack, frame] : stack;
}

function barsOf({ nodes, samples }: CpuProfile): Bar[] {
  const frames = new Map(nodes.map(({ id, callFrame }) => [id, frameOf(callFrame)]));
  const stacks = new Map<number, Frame[]>();
  for (const { id, children = [] } of nodes)
    for (const child of children) stacks.set(child, stackWith(stacks.get(id) ?? [], frames.get(child) as Frame));
  const bars: Bar[] = [];
  const open: Bar[] = [];
  for (const [index, id] of samples.entries()) {
    const stack = stacks.get(id) as Frame[];
    const changed = open.findIndex(
      ({ name, place }, depth) => name !== stack[depth]?.name || place !== stack[depth].place,
    );
    if (changed >= 0) open.length = changed;
    for (const frame of stack.slice(open.length)) {
      open.push({ ...frame, depth: open.length, from: index, to: index });
      bars.push(open.at(-1) as Bar);
    }
    for (const bar of open) bar.to = index + 1;
  }
  return bars;
}

function offerDownload(profile: CpuProfile | undefined): void {
  const link = byId<HTMLAnchorElement>('download');
  URL.revokeObjectURL(link.href);
  link.hidden = profile === undefined;
  if (profile !== undefined) link.href = URL.createObjectURL(new Blob([JSON.stringify(profile)]));
}

/** A click on a bar fills the width with it, and another goes back. */
export function drawFlameChart(profile?: CpuProfile): void {
  const bars = profile === undefined ? [] : barsOf(profile);
  const count = profile?.samples.length ?? 0;
  const sampleMs = profile === undefined ? 0 : (profile.endTime - profile.startTime) / 1000 / count;
  offerDownload(profile);

  function draw(zoomed?: Bar): void {
    const { from, to } = zoomed ?? { from: 0, to: count };
    const percent = (sample: number) => (100 * (Math.min(Math.max(sample, from), to) - from)) / (to - from);
    const widthOf = (bar: Bar) => percent(bar.to) - percent(bar.from);
    const widest = bars.filter((bar) => widthOf(bar) > 0).sort((a, b) => widthOf(b) - widthOf(a));
    const buttons = widest.slice(0, MOST_BARS).map((bar) => {
      const title = `${bar.name} ${bar.place}\n${milliseconds((bar.to - bar.from) * sampleMs)}`;
      const style = `top: ${bar.depth * ROW_HEIGHT}px; left: ${percent(bar.from)}%; width: ${widthOf(bar)}%`;
      const onclick = () => draw(bar === zoomed ? undefined : bar);
      const place = bar.kind === 'script' ? element('small', {}, ` ${bar.place}`) : '';
      return element('button', { className: bar.kind, title, style, onclick }, bar.name, place);
    });
    byId('flame').replaceChildren(...buttons);
    const summary = zoomed === undefined ? '' : `${zoomed.name}: `;
    byId('flame-summary').textContent = count === 0 ? '' : summary + milliseconds((to - from) * sampleMs);
    Object.assign(byId('zoom-out'), { hidden: zoomed === undefined, onclick: () => draw() });
  }
  draw();
}
