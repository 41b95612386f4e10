const attempt = (step) => {
  try {
    return step();
  } catch (error) {
    return `${error.name} ${error.code} ${error.message}`;
  }
};

const route = new URLPattern('/books/:id(\\d+){/:page}?', 'https://example.com');
console.log(route.pathname, route.hostname, route.hasRegExpGroups, route);
const sorted = { sorted: true, depth: 3 };
console.dir(route.exec('https://example.com/books/12?q=1#top'), sorted);
console.dir(route.exec('/books/12/cover', 'https://example.com').pathname, sorted);
console.log(route.test('https://example.com/books/x'));
console.log(new URLPattern({ pathname: '/A/*' }, { ignoreCase: true }).exec({ pathname: '/a/b/c' }));
console.log(new URLPattern({ hostname: '{*.}?café.com' }).hostname, require('node:url').URLPattern === URLPattern);
console.log(new URLPattern({ pathname: '/:a𐑐b' }).exec({ pathname: '/x' }).pathname.groups);
console.log(
  new URLPattern({ hostname: 'a\tb.test/path' }).hostname,
  new URLPattern({ port: '80' }).test({ port: '80x' }),
);

console.log(['/a', '/z'].map((pathname) => new URLPattern({ pathname: '/([[a-z]--a])' }).test({ pathname })));

for (const args of [[1], [{}, 1], ['/a'], [{ pathname: '/(a' }], ['/a', 1, {}], ['/a', 'https://a.test', 1]]) {
  console.log(attempt(() => new URLPattern(...args)));
}
for (const args of [[1], ['a', 1], [{}, 'https://a.test'], ['no url']]) console.log(attempt(() => route.exec(...args)));
