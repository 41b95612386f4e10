const attempt = require('../util/fixtures/attempt');

const url = new URL('../ü x?q=a b#h', 'https://user:pw@Bücher.example:443/a/b/c');
console.log(url);
url.port = '8080';
url.searchParams.append('r', '&=+');
url.searchParams.sort();
console.log(`${url}`, url.origin, [...url.searchParams], URL.canParse('nope'), URL.parse('nope'));
attempt(() => new URL('http://a b'));
