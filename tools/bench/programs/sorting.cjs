let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}
const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, key: random() }));
rows.sort((a, b) => a.key - b.key);
module.exports = rows.map(({ id }) => `row${id}`).sort()[1000] + rows[0].id;
