async function* count() {
  yield 1;
  yield 2;
}
console.log(await Array.fromAsync(count(), async (item, index) => item * 10 + index));
console.log(
  await Array.fromAsync(new Set([Promise.resolve('a')])),
  await Array.fromAsync({ length: 2, 0: Promise.resolve(1) }),
);
console.log(await Array.fromAsync(null).catch((error) => error.name));
