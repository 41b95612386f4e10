/**
 * Patterns over wasm text. A pattern is text, which need not close its parentheses, with these holes:
 *
 * - `?name` is one word, such as a local, a label, a function or a number. `%?name` reads that local.
 * - `*name` is one whole expression.
 * - `...` is the rest of the enclosing expression.
 *
 * A hole need not have a name. One that appears twice holds the same text both times. A pattern that starts with
 * `$label:` looks only at the code where a jump to that label lands, up to the end of the block around it.
 */

export interface Match {
  start: number;
  end: number;
  holes: Record<string, string>;
}

/** Where the parenthesis at `start` has closed. */
export function endOfExpression(text: string, start: number): number {
  return endOfEnclosing(text, start + 1) + 1;
}

/** The place of the parenthesis that closes the expression in which `start` lies. */
function endOfEnclosing(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')' && depth-- === 0) return at;
  }
  return text.length;
}

/** Brings text into the one form that bodies have: one line, no comments, and `%name` spelled out as `local.get`. */
export const normalise = (text: string): string =>
  text
    .replace(/;;.*/g, '')
    .replace(/%(\?\w*|\w+)/g, (_, name: string) => `(local.get ${name.startsWith('?') ? '' : '$'}${name})`)
    .replace(/\s+/g, ' ')
    .replaceAll(' )', ')')
    .replaceAll(')(', ') (')
    .trim();

/** The code that a jump to `label` runs first. */
export function codeAt(body: string, label: string): [start: number, end: number] {
  const loop = body.indexOf(`(loop ${label} `);
  if (loop >= 0) return [loop + `(loop ${label}`.length, endOfExpression(body, loop) - 1];
  const block = body.indexOf(`(block ${label} `);
  if (block < 0) throw new Error(`No label ${label}`);
  const start = endOfExpression(body, block);
  return [start, endOfEnclosing(body, start)];
}

const HOLE = /(\?\w*|\*\w*| ?\.\.\.)/;
const WORD = /[^\s()]*/y;

function endOfHole(body: string, at: number, hole: string): number {
  if (hole[0] === '*') return body[at] === '(' ? endOfExpression(body, at) : -1;
  if (hole[0] !== '?') return endOfEnclosing(body, at);
  WORD.lastIndex = at;
  return WORD.test(body) && WORD.lastIndex > at ? WORD.lastIndex : -1;
}

/** `parts` has text at even places and holes at odd ones. */
function matchAt(body: string, start: number, parts: string[]): Match | undefined {
  const holes: Record<string, string> = {};
  let end = start;
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) {
      if (!body.startsWith(part, end)) return undefined;
      end += part.length;
      continue;
    }
    const from = end;
    end = endOfHole(body, from, part);
    if (end < 0) return undefined;
    const [name] = /\w+/.exec(part) ?? [];
    if (name === undefined) continue;
    holes[name] ??= body.slice(from, end);
    if (holes[name] !== body.slice(from, end)) return undefined;
  }
  const endsInsideWord = /[^\s()]{2}/.test(body.slice(end - 1, end + 1));
  return endsInsideWord ? undefined : { start, end, holes };
}

/** The matches of a normalised pattern, in order. They do not overlap. */
export function matchAll(body: string, pattern: string): Match[] {
  const [, label, text = ''] = /^(?:(\$\S+): )?(.*)$/.exec(pattern) ?? [];
  const [from, to] = label === undefined ? [0, body.length] : codeAt(body, label);
  const parts = text.split(HOLE);
  const [first] = parts;
  if (!first) throw new Error(`A pattern starts with text: ${pattern}`);
  const matches: Match[] = [];
  for (let at = body.indexOf(first, from); at >= 0 && at < to; ) {
    const match = matchAt(body, at, parts);
    if (match !== undefined) matches.push(match);
    at = body.indexOf(first, match?.end ?? at + 1);
  }
  return matches;
}

/** Puts what the holes of a match held into `text`. */
export const fill = (text: string, { holes }: Match): string =>
  text.replace(/[?*](\w+)/g, (hole, name: string) => {
    if (holes[name] === undefined) throw new Error(`The pattern has no hole ${hole}`);
    return holes[name];
  });
