const { mock } = require('node:test');
const timers = require('node:timers/promises');

mock.timers.enable({ now: 1000 });
setTimeout((word) => console.log(word), 50, 'timeout');
const interval = setInterval(() => console.log('interval'), 20);
setImmediate(() => console.log('immediate'));
timers.setTimeout(100, 'promised').then(console.log);
mock.timers.tick(55);
clearInterval(interval);
console.log(Date.now(), new Date().toISOString());
mock.timers.runAll();
console.log(Date.now());
mock.timers.reset();
console.log(Date.now() > 1e12);
