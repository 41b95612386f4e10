import { steadyTime } from '#platform/clock';

/** Something that happened inside a guest. Events nest: one lies wholly within the event that is one level less deep. */
export interface TraceEvent {
  /**
   * - `boot`: a step of the start.
   * - `binding`, `module`: a binding, or a module of the standard library, loaded for the first time.
   * - `phase`: a phase of the event loop that had work: `timers`, `poll`, `check` or `close`.
   * - `callback`: the main script, or a timer, immediate, tick, promise reaction or I/O callback.
   * - `wait`: the loop slept. Each `pending` event inside it is something that kept the guest alive.
   * - `limit`: there were too many events, and no later one is reported.
   */
  kind: 'boot' | 'binding' | 'module' | 'phase' | 'callback' | 'wait' | 'pending' | 'limit';
  name: string;
  /** Milliseconds since the start began. */
  start: number;
  /** Milliseconds. */
  duration: number;
  depth: number;
  /** The `file:line:column` in the guest's own code that scheduled a callback, or opened what is pending. */
  place?: string;
}

export interface TraceSink {
  /** The event has no duration yet. */
  onBegin?(event: TraceEvent): void;
  onEnd(event: TraceEvent): void;
}

export interface TraceSettings {
  /** When the start began, on the clock of `steadyTime`. */
  origin: number;
  /** Whether the guest should report its callbacks, which slows them. */
  followsCallbacks: boolean;
  maxEvents: number;
}

const LONGEST_TEXT = 500;
const DEEPEST = 200;

/** Times nested spans. A guest can open and close them at will, so all that it costs the host is bounded. */
export class Tracer {
  readonly followsCallbacks: boolean;
  readonly #sink: TraceSink;
  readonly #origin: number;
  readonly #open: TraceEvent[] = [];
  #eventsLeft: number;
  /** How many of the innermost open spans are past a limit, and so have no event. */
  #unreported = 0;

  constructor(sink: TraceSink, { origin, followsCallbacks, maxEvents }: TraceSettings) {
    this.#sink = sink;
    this.#origin = origin;
    this.followsCallbacks = followsCallbacks;
    this.#eventsLeft = maxEvents;
  }

  /** `at` is on the clock of `steadyTime`, for a span that began before it could be reported. */
  begin(kind: TraceEvent['kind'], name: string, place?: string, at = steadyTime()): void {
    const [start, depth] = [at - this.#origin, this.#open.length];
    const eventsLeft = this.#eventsLeft--;
    if (eventsLeft === 0) this.#sink.onEnd({ kind: 'limit', name: 'too many events', start, duration: 0, depth });
    if (eventsLeft <= 0 || depth >= DEEPEST) {
      this.#unreported++;
      return;
    }
    const event: TraceEvent = { kind, name: name.slice(0, LONGEST_TEXT), start, duration: 0, depth };
    if (place) event.place = place.slice(-LONGEST_TEXT);
    this.#open.push(event);
    this.#sink.onBegin?.(event);
  }

  end(): void {
    if (this.#unreported > 0) {
      this.#unreported--;
      return;
    }
    const event = this.#open.pop();
    if (event === undefined) return;
    event.duration = steadyTime() - this.#origin - event.start;
    this.#sink.onEnd(event);
  }

  /** For when control is back with the host, which a halt or an interrupt can bring about from any depth. */
  endAll(): void {
    this.#unreported = 0;
    while (this.#open.length > 0) this.end();
  }
}

/** Runs `work` as one span, if there is a tracer. */
export function traced<T>(tracer: Tracer | undefined, kind: TraceEvent['kind'], name: string, work: () => T): T {
  if (tracer === undefined) return work();
  tracer.begin(kind, name);
  try {
    return work();
  } finally {
    tracer.end();
  }
}

/** What a guest wanted and did not get, for `minirt compare` to explain a difference with. */
export interface Refusal {
  /** A `Permission`, `Env` for a hidden variable, or `Unsupported` for an API that minirt lacks. */
  reason: string;
  resource: string;
}
