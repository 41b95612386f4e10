function busy(name) {
  console.log(name);
  Promise.resolve().then(() => console.log(name, 'promise'));
  process.nextTick(() => console.log(name, 'tick'));
}
setTimeout(busy, 1, 'timer 1');
setTimeout(() => {
  busy('timer 2');
  setImmediate(busy, 'immediate 1');
  setImmediate(busy, 'immediate 2');
}, 1);
