const dayjs = require('dayjs');

for (const plugin of ['utc', 'timezone', 'relativeTime']) dayjs.extend(require(`dayjs/plugin/${plugin}`));
const time = dayjs.utc('2024-03-10T06:30:00');
for (const hours of [0, 1]) console.log(time.add(hours, 'hour').tz('America/New_York').format());
console.log(time.endOf('month').from(time));
