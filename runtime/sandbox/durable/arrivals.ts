import type { ToGuest } from '../protocol.ts';

export type Request = Extract<ToGuest, [type: 'call' | 'service', ...unknown[]]>;

/** An event about a promise or a fetch. */
export interface Answer {
  kind: number;
  promise: number;
  data: Uint8Array;
}

export type Arrival = Request | Answer;

export const isRequest = (arrival: Arrival | undefined): arrival is Request => Array.isArray(arrival);

/** What has come from the world and waits to become an event, in order. It counts as the guest's memory until then. */
export class Arrivals {
  readonly all = new Set<Arrival>();
  readonly answers = new Set<Answer>();
  readonly #hold: (bytes: number) => void;

  constructor(hold: (bytes: number) => void) {
    this.#hold = hold;
  }

  get first(): Arrival | undefined {
    return this.all.values().next().value;
  }

  get firstAnswer(): Answer | undefined {
    return this.answers.values().next().value;
  }

  add(arrival: Arrival): void {
    this.all.add(arrival);
    if (isRequest(arrival)) return;
    this.answers.add(arrival);
    this.#hold(arrival.data.length);
  }

  remove(arrival: Arrival): void {
    this.all.delete(arrival);
    if (!isRequest(arrival) && this.answers.delete(arrival)) this.#hold(-arrival.data.length);
  }
}
