/** Local time in a named zone, from the host's Intl. Undefined names the host's own zone. */
import { discard, FORMATTER_BYTES } from '../core/native-memory.ts';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const LATEST_TIME = 8.64e15;
const OFFSET = /GMT(?:([+-])(\d+):(\d+))?/;
/** No zone has changed its clocks and changed them back within this time. */
const STEADY_SPAN = 4 * DAY;
const MAX_ZONES = 32;
const MAX_SPANS = 8192;

const clamp = (time: number): number => Math.max(-LATEST_TIME, Math.min(LATEST_TIME, time));

class Zone {
  readonly #id: string | undefined;
  readonly #lookUp: (time: number) => number;
  /** The offset at the start of each span that has been asked about. Intl takes microseconds to answer. */
  readonly #offsets = new Map<number, number>();
  #names: Intl.DateTimeFormat | undefined;

  /** Throws a RangeError for a name that the host's Intl does not know. */
  constructor(timeZone: string | undefined) {
    this.#id = timeZone;
    if (timeZone === undefined || timeZone === 'UTC') {
      this.#lookUp = timeZone ? () => 0 : (time) => Math.trunc(new Date(time).getTimezoneOffset());
      return;
    }
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
    this.#lookUp = (time) => {
      const [, sign, hours = 0, minutes = 0] = OFFSET.exec(format.format(time)) ?? [];
      return (Number(hours) * 60 + Number(minutes)) * (sign === '+' ? -1 : 1) + 0;
    };
  }

  /** Minutes to add to local time to get UTC, at an instant. */
  offsetAt(time: number): number {
    // The host's own zone can change under us, and its engine has a cache already.
    if (this.#id === undefined || this.#id === 'UTC') return this.#lookUp(clamp(time));
    const span = Math.floor(time / STEADY_SPAN);
    const offset = this.#offsetAtStartOf(span);
    return offset === this.#offsetAtStartOf(span + 1) ? offset : this.#lookUp(clamp(time));
  }

  /** Like V8, this gives past and future times the names that the zone has today. */
  nameAt(time: number): string {
    if (this.#id === 'UTC') return 'Coordinated Universal Time';
    const seasonsAround = (instant: number) =>
      [0, 6]
        .map((month) => new Date(instant).setUTCMonth(month, 1) || instant)
        .sort((a, b) => this.offsetAt(b) - this.offsetAt(a));
    const [winter, summer] = seasonsAround(Date.now()) as [number, number];
    const isSummer = this.offsetAt(time) < this.offsetAt(seasonsAround(time)[0] as number);
    const sample = !isSummer ? winter : this.offsetAt(summer) < this.offsetAt(winter) ? summer : time;
    this.#names ??= new Intl.DateTimeFormat('en-US', { timeZone: this.#id, timeZoneName: 'long', year: 'numeric' });
    return this.#names.format(sample).replace(/^.*?, /, '');
  }

  #offsetAtStartOf(span: number): number {
    let offset = this.#offsets.get(span);
    if (offset === undefined) {
      if (this.#offsets.size >= MAX_SPANS) this.#offsets.clear();
      offset = this.#lookUp(clamp(span * STEADY_SPAN));
      this.#offsets.set(span, offset);
    }
    return offset;
  }
}

const zones = new Map<string | undefined, Zone>();

function zoneNamed(timeZone: string | undefined): Zone {
  let zone = zones.get(timeZone);
  if (zone === undefined) {
    zone = new Zone(timeZone);
    if (zones.size >= MAX_ZONES) {
      for (const old of zones.values()) discard(old, FORMATTER_BYTES);
      zones.clear();
    }
    zones.set(timeZone, zone);
  }
  return zone;
}

export function checkTimeZone(timeZone: string): void {
  zoneNamed(timeZone);
}

/** What `Date#toString` shows in parentheses. */
export const timeZoneName = (timeZone: string | undefined, time: number): string => zoneNamed(timeZone).nameAt(time);

/** A local time that a clock change repeats or skips takes the offset from before the change, as the language says. */
export function timeZoneOffset(timeZone: string | undefined, time: number, isLocal: boolean): number {
  const zone = zoneNamed(timeZone);
  if (!isLocal) return zone.offsetAt(time);
  const before = zone.offsetAt(time - DAY);
  const after = zone.offsetAt(time + DAY);
  if (before === after || zone.offsetAt(time + before * MINUTE) === before) return before;
  return zone.offsetAt(time + after * MINUTE) === after ? after : before;
}
