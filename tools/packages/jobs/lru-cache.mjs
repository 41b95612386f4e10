import { LRUCache } from 'lru-cache';

const cache = new LRUCache({ max: 100, fetchMethod: async (key) => key * 2 });
let hits = 0;
for (let step = 0; step < 50_000; step++) {
  const key = (step * step) % 257;
  if (cache.get(key) === undefined) cache.set(key, step);
  else hits++;
}
console.log(hits, [...cache.keys()].slice(0, 5), await cache.fetch(1000));
