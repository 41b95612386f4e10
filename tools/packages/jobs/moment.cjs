const moment = require('moment');

const time = moment.utc('31/01/2024 18:05', 'DD/MM/YYYY HH:mm').add(1, 'month');
for (const locale of ['en', 'de', 'ja'])
  console.log(time.locale(locale).format('LLLL'), moment.duration(90, 'minutes').locale(locale).humanize());
console.log(time, time.isoWeek());
