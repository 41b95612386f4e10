const { createHook, executionAsyncId, triggerAsyncId } = require('node:async_hooks');

const types = new Map();
const events = [];
const note = (event) => (id) => types.has(id) && events.push(`${event} ${types.get(id)}`);
createHook({
  init: (id, type) => ['Timeout', 'Immediate'].includes(type) && types.set(id, type),
  before: note('before'),
  after: note('after'),
  destroy: note('destroy'),
}).enable();

setTimeout(() => {
  const timer = executionAsyncId();
  setImmediate(() => {
    events.push(`in ${types.get(executionAsyncId())}, from the timer: ${triggerAsyncId() === timer}`);
    setTimeout(() => {}, 1);
  });
}, 1);
process.on('exit', () => {
  console.log(events.filter((event) => !event.startsWith('destroy')));
  console.log(events.filter((event) => event.startsWith('destroy')).slice(0, 2));
});
