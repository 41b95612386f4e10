const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const LATEST_TIME = 8.64e15;
const OFFSET = /GMT(?:([+-])(\d+):(\d+))?/;

/** Minutes to add to local time to get UTC, at an instant. */
type OffsetAt = (time: number) => number;

const zones = new Map<string | undefined, OffsetAt>([
  [undefined, (time) => Math.trunc(new Date(time).getTimezoneOffset())],
  ['UTC', () => 0],
]);

/** Throws a RangeError for a name that the host's Intl does not know. */
function zoneNamed(timeZone: string | undefined): OffsetAt {
  const known = zones.get(timeZone);
  if (known !== undefined) return known;
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
  const offsetAt: OffsetAt = (time) => {
    const [, sign, hours = 0, minutes = 0] = OFFSET.exec(format.format(time)) ?? [];
    return (Number(hours) * 60 + Number(minutes)) * (sign === '+' ? -1 : 1);
  };
  // Other spellings of a name are not kept, because a guest could make up any number of them.
  if (format.resolvedOptions().timeZone === timeZone) zones.set(timeZone, offsetAt);
  return offsetAt;
}

export function checkTimeZone(timeZone: string): void {
  zoneNamed(timeZone);
}

/** A local time that a clock change repeats or skips takes the offset from before the change, as the language says. */
export function timeZoneOffset(timeZone: string | undefined, time: number, isLocal: boolean): number {
  const zone = zoneNamed(timeZone);
  const offsetAt: OffsetAt = (instant) => zone(Math.max(-LATEST_TIME, Math.min(LATEST_TIME, instant)));
  if (!isLocal) return offsetAt(time);
  const before = offsetAt(time - DAY);
  const after = offsetAt(time + DAY);
  if (before === after || offsetAt(time + before * MINUTE) === before) return before;
  return offsetAt(time + after * MINUTE) === after ? after : before;
}
