process.on('warning', ({ name, message }) => console.log(name, JSON.stringify(message)));
for (const delay of [-5, -6, NaN, 'abc', 2 ** 31, Infinity, null, undefined, '1', 0.5]) {
  setTimeout(() => console.log('fired', delay), delay);
}
