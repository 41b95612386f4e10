const { escape: encode, parse, stringify, unescape: decode } = require('node:querystring');

console.log(parse('a=1&a=2&b&=c&d=%zz%41+%E2%82&__proto__=x'), parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2 }));
console.log(stringify({ a: [1, true, null], 'é ': 2n, c: {}, d: Infinity, e: [] }), encode("a b!'*é"), decode('%'));
