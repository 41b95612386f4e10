const attempt = require('../util/fixtures/attempt');

const data = { list: [1], name: 'x', nothing: null };
const frozen = Object.freeze({ a: 1 });
attempt(() => data.missing.field);
attempt(() => data.nothing[0]);
attempt(() => {
  data.missing.field = 1;
});
attempt(() => data.name.trim().push(1));
attempt(() => new data.list());
attempt(() => undeclared);
attempt(() => [...data]);
attempt(() => data.list.map(undefined));
attempt(() => (class Point {})());
attempt(() => {
  'use strict';
  frozen.a = 2;
});
attempt(() => {
  'use strict';
  frozen.b = 2;
});
attempt(() => 1n + 1);
attempt(() => `${Symbol()}`);
attempt(() => new Array(-1));
attempt(() => new Date(Number.NaN).toISOString());
attempt(() => decodeURIComponent('%'));
attempt(function endless() {
  endless();
});
