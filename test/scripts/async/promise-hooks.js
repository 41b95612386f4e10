const { promiseHooks } = require('node:v8');

const promises = [];
const events = [];
const note = (event) => (promise) => events.push(`${event} ${promises.indexOf(promise)}`);
const stop = promiseHooks.createHook({
  init: (promise, parent) => events.push(`init ${promises.push(promise) - 1} from ${promises.indexOf(parent)}`),
  before: note('before'),
  settled: note('settled'),
});

Promise.resolve()
  .then(() => events.push('handler'))
  .then(() => {
    stop();
    console.log(events);
  });
