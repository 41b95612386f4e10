const counts = new Map();
const seen = new Set();
const byName = {};
for (let n = 0; n < 150_000; n++) {
  const key = (n * 7919) % 20_011;
  counts.set(key, (counts.get(key) ?? 0) + 1);
  seen.add(`k${key % 5000}`);
  byName[`n${key % 300}`] = n;
}
module.exports = counts.size + seen.size + Object.keys(byName).length;
