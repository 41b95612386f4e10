const { inspect } = require('node:util');

const rejected = Promise.reject(3);
rejected.catch(() => {});
console.log(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected);
const proxy = new Proxy({ a: 1 }, { get: () => console.log('trapped'), ownKeys: () => console.log('trapped') });
const { proxy: revoked, revoke } = Proxy.revocable([], {});
revoke();
console.log(proxy, [new Proxy([1], {})], new Proxy(class A {}, {}), revoked);
console.log(inspect(proxy, { showProxy: true }), inspect(revoked, { showProxy: true }));
