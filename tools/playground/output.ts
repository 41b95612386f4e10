import { colourReader, type Piece } from './colours.ts';
import { element } from './dom.ts';
import { withoutOptions } from './words.ts';

type Stream = 'stdout' | 'stderr';

/**
 * How much of the start and of the end is shown, in characters. Laying out more would hold up the page, and with it the
 * Stop button. Each change of style counts as some more.
 */
const [HEAD_SIZE, TAIL_SIZE, PRICE_OF_PIECE] = [20_000, 80_000, 30];
const REDRAW_MS = 50;

type Run = Piece & { className: string };

const priceOf = ({ text }: Piece): number => text.length + PRICE_OF_PIECE;
const spanOf = ({ text, style, className }: Run): HTMLElement => element('span', { className, style }, text);

/** One run's output, as text. Of a long one the middle is left out, since an error comes last. */
export class Output {
  readonly #view: HTMLElement;
  readonly #readers = { stdout: colourReader(), stderr: colourReader() };
  readonly #head: Run[] = [];
  #tail: Run[] = [];
  #headRoom = HEAD_SIZE;
  #hasGap = false;
  /** The first piece of the latest write to standard error. */
  #latestError: Run | undefined;
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(view: HTMLElement) {
    this.#view = view;
    view.replaceChildren();
  }

  write(stream: Stream, text: string): void {
    const runs = this.#readers[stream](withoutOptions(text)).map((piece) => ({ ...piece, className: stream }));
    if (stream === 'stderr') this.#latestError = runs[0];
    for (const run of runs) this.#add(run);
    this.#redraw ??= setTimeout(() => this.#draw(), REDRAW_MS);
  }

  /** A line from the page itself. */
  report(text: string): void {
    this.#latestError = { text, style: '', className: 'stderr remark' };
    this.#add(this.#latestError);
  }

  /** Shows the end, or after a failure the last error from its first line on. */
  finish(hasFailed: boolean): void {
    const view = this.#view;
    const error = this.#draw();
    if (!hasFailed) return;
    view.scrollTop = error === undefined ? view.scrollHeight : error.offsetTop - 6;
    // On a phone the panel is below the editor.
    view.scrollIntoView({ block: 'nearest' });
  }

  /** Another run has the view now. */
  abandon(): void {
    clearTimeout(this.#redraw);
  }

  #add(run: Run): void {
    if (this.#headRoom > 0) {
      const rest = run.text.slice(this.#headRoom);
      run.text = run.text.slice(0, this.#headRoom);
      this.#headRoom -= priceOf(run);
      this.#head.push(run);
      if (rest !== '') this.#tail.push({ ...run, text: rest });
    } else if (this.#tail.push(run) > TAIL_SIZE) this.#trimTail();
  }

  #trimTail(): void {
    const tail = this.#tail;
    let [first, room] = [tail.length, TAIL_SIZE];
    while (first > 0 && room > 0) room -= priceOf(tail[--first] as Run);
    if (first === 0 && room >= -PRICE_OF_PIECE) return;
    const oldest = tail[first] as Run;
    oldest.text = oldest.text.slice(Math.max(0, -room - PRICE_OF_PIECE));
    this.#tail = tail.slice(first);
    this.#hasGap = true;
  }

  /** Follows the end unless the visitor has scrolled away from it. Gives the start of the latest error, if it is shown. */
  #draw(): HTMLElement | undefined {
    const view = this.#view;
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    this.#trimTail();
    const gap = { text: 'The middle of the output is not shown.', style: '', className: 'remark' };
    const runs = [...this.#head, ...(this.#hasGap ? [gap] : []), ...this.#tail];
    const spans = runs.map(spanOf);
    const isAtEnd = view.scrollTop + view.clientHeight > view.scrollHeight - 20;
    view.replaceChildren(...spans);
    if (isAtEnd) view.scrollTop = view.scrollHeight;
    return spans[runs.indexOf(this.#latestError as Run)];
  }
}
