const attempt = require('../util/fixtures/attempt');

const date = new Date(Date.UTC(2024, 1, 29, 13, 5));
console.log(
  new Intl.NumberFormat('de', { style: 'currency', currency: 'EUR' }).format(1234.5),
  (1234567.891).toLocaleString('en-IN'),
  (10n ** 20n).toLocaleString('en'),
);
console.log(
  date.toLocaleDateString('fr', { dateStyle: 'full', timeZone: 'UTC' }),
  date.toLocaleTimeString('de', { timeZone: 'Asia/Tokyo' }),
);
console.log(
  ['z', 'ä', 'a10', 'A2'].sort(new Intl.Collator('sv', { numeric: true }).compare),
  'a'.localeCompare('B', 'en'),
  'I'.toLocaleLowerCase('tr'),
);
console.log(
  new Intl.PluralRules('en', { type: 'ordinal' }).select(22),
  new Intl.ListFormat('en').format(['a', 'b', 'c']),
  new Intl.RelativeTimeFormat('es').format(-2, 'day'),
);
console.log(
  Array.from(new Intl.Segmenter('en').segment('é👍🏽!'), ({ segment }) => segment),
  `${new Intl.Locale('zh').maximize()}`,
  [1234, null].toLocaleString('de'),
);
console.log(new Intl.NumberFormat('en').formatToParts(-1.5), new Intl.DisplayNames('en', { type: 'region' }).of('NZ'));
attempt(() => new Intl.Locale('not a tag'));
attempt(() => date.toLocaleString('en', { timeZone: 'Mars/Olympus' }));
