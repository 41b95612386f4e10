const cleared = setTimeout(() => console.log('never'), 1);
clearInterval(cleared);
for (const other of [undefined, null, {}, 12345, 'abc'])
  [clearTimeout, clearInterval, clearImmediate].forEach((clear) => clear(other));
setTimeout(() => {
  clearTimeout(second);
  console.log('first');
}, 1);
const second = setTimeout(() => console.log('never'), 1);
console.log(cleared._destroyed, second._destroyed);
