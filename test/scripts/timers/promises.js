const timers = require('timers/promises');
const { promisify } = require('util');
(async () => {
  console.log(await timers.setTimeout(1, 'timeout'), await timers.setImmediate('immediate'));
  let runs = 0;
  for await (const value of timers.setInterval(1, 'interval')) {
    console.log(value);
    if (++runs === 2) break;
  }
  console.log(await timers.scheduler.wait(1), await timers.scheduler.yield());
  console.log(promisify(setTimeout) === timers.setTimeout, promisify(setImmediate) === timers.setImmediate);
  console.log(require('timers').promises === timers);
})();
