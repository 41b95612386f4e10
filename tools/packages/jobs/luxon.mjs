import { DateTime, Interval } from 'luxon';

const start = DateTime.fromISO('2024-03-30T12:00', { zone: 'Europe/Paris', locale: 'fr' });
const end = start.plus({ days: 2 });
console.log(end.toISO(), end.toFormat('cccc d LLLL, ZZZZZ'), end.toRelative({ base: start }));
console.log(Interval.fromDateTimes(start, end).toDuration(['hours']).toHuman(), end.setZone('Asia/Tokyo').weekNumber);
