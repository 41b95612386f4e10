const attempt = require('../util/fixtures/attempt');

class Link {}
for (const length of [0, 1, 2, 3, 6]) {
  const first = new Link();
  let last = first;
  for (let count = 0; count < length; count++) last = last.next = { count };
  last.back = length === 1 ? [1, first] : first;
  attempt(() => JSON.stringify({ done: [{}], first }));
}
