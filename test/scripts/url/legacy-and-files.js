const url = require('node:url');
const attempt = require('../util/fixtures/attempt');

console.log(url.parse('HTTP://a:b@Example.com:81/p a?x=1&x=2#h', true));
console.log(
  url.resolve('http://a/b/c?d', '../../e'),
  url.resolve('zz:abc', '/f/../../g'),
  url.format({ protocol: 'https', host: 'h', query: { a: [1, 2] } }),
);
console.log(
  url.pathToFileURL('/a b/é#?%').href,
  url.fileURLToPath('file:///a%20b/%C3%A9'),
  url.domainToUnicode('xn--bcher-kva.example'),
);
attempt(() => url.fileURLToPath('file:///a%2Fb'));
