const { MIMEType } = require('node:util');
const attempt = require('./fixtures/attempt');

for (const text of [
  ' Text/HTML ; Charset="utf\\-8" x; a=1;a=2;b;c=;d=""',
  'a/b;q="x;y',
  'text',
  'te xt/html',
  'text/',
  'a/b c',
])
  attempt(() => `${new MIMEType(text)}`);
const type = new MIMEType('text/plain');
type.params.set('name', 'a "b"');
console.log(type.essence, [...type.params], JSON.stringify(type));
