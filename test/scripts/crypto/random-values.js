const crypto = require('node:crypto');

console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()));
console.log([...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 2)))].sort());
const words = crypto.randomFillSync(new BigUint64Array(4), 1, 2);
console.log(Array.from(words, (word) => word !== 0n));
for (const fail of [() => crypto.getRandomValues(new Uint8Array(65_537)), () => crypto.randomBytes(-1)]) {
  try {
    fail();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
