/** Leaves an error's stack with the guest's own frames, and adds the line of the embedder's code that it comes from. */

/** A guest can make a stack as long as it likes, and nobody reads this far. */
const LONGEST_STACK = 1 << 16;
const MOST_CHARACTERS = 1 << 20;
const MOST_SOURCES = 1000;
/** A longer line is minified code or data, of which only the part around the mark is of use. */
const WIDEST_LINE = 160;
const LINES_BEFORE = 2;
const LINE_END = /\r\n?|[\n\u2028\u2029]/;
const FRAME_START = '    at ';

interface Place {
  file: string;
  line: number;
  column: number;
  isInFunction: boolean;
}

function placeOf(frame: string): Place | undefined {
  if (!frame.startsWith(FRAME_START)) return undefined;
  const text = frame.slice(FRAME_START.length).replace(/^async /, '');
  const isInFunction = text.endsWith(')');
  const parts = (isInFunction ? text.slice(text.indexOf(' (') + 2, -1) : text).split(':');
  const [line = Number.NaN, column = Number.NaN] = parts.splice(-2).map(Number);
  return { file: parts.join(':'), line, column, isInFunction };
}

const isOurs = (frame: string): boolean => placeOf(frame)?.file.startsWith('node:') === true;
const isNative = (frame: string): boolean => frame.startsWith(FRAME_START) && frame.endsWith('<anonymous>)');

/** A built-in that was called by one of our frames goes with it. */
function withoutOurs(lines: string[]): string[] {
  let wasOurs = true;
  const keeps = (line: string) => {
    if (!isNative(line)) wasOurs = isOurs(line);
    return !wasOurs;
  };
  return lines.toReversed().filter(keeps).reverse();
}

function excerptOf(source: string, { file, line, column }: Place): string | undefined {
  const lines = source.split(LINE_END, line);
  const marked = lines[line - 1];
  if (marked === undefined || !(column >= 1)) return undefined;
  const start = marked.length > WIDEST_LINE ? Math.max(0, column - WIDEST_LINE / 2) : 0;
  const first = start > 0 ? line : Math.max(1, line - LINES_BEFORE);
  const margin = (label: string | number) => `${String(label).padStart(String(line).length)} | `;
  const shown = lines
    .slice(first - 1)
    .map((text, index) => margin(first + index) + text.slice(start, start + WIDEST_LINE));
  const indent = marked.slice(start, column - 1).replace(/[^\t]/g, ' ');
  return [`${file}:${line}`, ...shown, `${margin('')}${indent}^`].join('\n');
}

/** The latest code that one sandbox was given, by its name in stacks. */
export class Excerpts {
  readonly #sources = new Map<string, { code: string; isReused: boolean }>();
  #characters = 0;

  add(name: string, code: string): void {
    const old = this.#sources.get(name);
    if (old !== undefined) this.#remove(name);
    while (this.#characters > MOST_CHARACTERS || this.#sources.size >= MOST_SOURCES)
      this.#remove(this.#sources.keys().next().value as string);
    this.#sources.set(name, { code, isReused: old !== undefined && (old.isReused || old.code !== code) });
    this.#characters += code.length;
  }

  /** `own` is the name and the code of the call that failed, if it had any. */
  explain(error: Error, own?: [name: string, code: string]): void {
    const { stack } = error;
    if (typeof stack !== 'string' || stack.length > LONGEST_STACK) return;
    const lines = withoutOurs(stack.split('\n'));
    for (const line of lines) {
      const place = placeOf(line);
      const source = place && this.#sourceOf(place, own);
      const excerpt = source && excerptOf(source, place);
      if (!excerpt) continue;
      lines.push('', excerpt);
      break;
    }
    Reflect.set(error, 'stack', lines.join('\n'));
  }

  #sourceOf({ file, isInFunction }: Place, own?: [string, string]): string | undefined {
    // A module whose name has a folder in it goes by its URL.
    const isOwn =
      own !== undefined && (file === own[0] || (file.startsWith('file:') && file.endsWith(own[0].replace(/^\./, ''))));
    const known = this.#sources.get(isOwn ? own[0] : file);
    // Where several pieces of code have had one name, a function may be from any of them.
    if (known?.isReused) return isOwn && !isInFunction ? own[1] : undefined;
    return isOwn ? own[1] : known?.code;
  }

  #remove(name: string): void {
    this.#characters -= this.#sources.get(name)?.code.length ?? 0;
    this.#sources.delete(name);
  }
}
