function* upTo(limit) {
  for (let n = 0; n < limit; n++) yield n;
}
const compose =
  (...steps) =>
  (start) =>
    steps.reduce((value, step) => step(value), start);
const transform = compose(
  (n) => n + 1,
  (n) => n * 3,
  (n) => n % 1000,
);
let sum = 0;
for (let round = 0; round < 10; round++) {
  sum += [...upTo(8000)]
    .map(transform)
    .filter((n) => n % 2 === 0)
    .map((n) => ({ ...{ n }, half: n / 2 }))
    .reduce((all, { half }) => all + half, 0);
}
module.exports = sum;
