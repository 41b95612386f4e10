import { element } from './dom.ts';

/** Laying out more than this would hold up the page, and with it the Stop button. */
const MAX_CHARACTERS = 100_000;
const MAX_RUNS = 2000;

type Stream = 'stdout' | 'stderr';

/** One run's output, as text. */
export class Output {
  readonly #view: HTMLElement;
  #room = MAX_CHARACTERS;
  #latest: { stream: Stream; text: Text } | undefined;

  constructor(view: HTMLElement) {
    this.#view = view;
    view.replaceChildren();
  }

  write(stream: Stream, text: string): void {
    if (this.#room < 0) return;
    if (this.#latest?.stream !== stream) {
      this.#latest = { stream, text: new Text() };
      this.#view.append(element('span', { className: stream }, this.#latest.text));
      if (this.#view.childElementCount > MAX_RUNS) this.#room = 0;
    }
    this.#latest.text.appendData(text.slice(0, this.#room));
    this.#room -= text.length;
    if (this.#room < 0) this.report('The rest of the output is not shown.');
  }

  /** A line from the page itself. */
  report(text: string): void {
    this.#view.append(element('div', { className: 'stderr' }, text));
    this.#latest = undefined;
    this.#view.scrollTop = this.#view.scrollHeight;
  }
}
