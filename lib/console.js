// The global console. It is in the heap image, so all but plain logging loads on first use.

const { LEVELS, Output } = require('internal/console/output');
const { defineLazy } = require('internal/lazy');
const { onStart } = require('internal/process/start');

const output = new Output();
const console = Object.create({});

const OTHER_METHODS =
  'dir time timeEnd timeLog trace assert clear count countReset group groupCollapsed groupEnd table dirxml';

for (const [name, fd] of Object.entries(LEVELS)) {
  console[name] = { [name]: (/** @type {unknown[]} */ ...values) => output.log(fd, name, values) }[name];
}
for (const name of OTHER_METHODS.split(' ')) {
  console[name] = {
    [name]: (/** @type {unknown[]} */ ...values) => require('internal/console/methods')[name](console, output, values),
  }[name];
}
// These speak to an attached inspector. With none, they do nothing in Node either.
Object.assign(console, { profile() {}, profileEnd() {}, timeStamp() {} });
console.createTask = () => ({ run: (/** @type {() => unknown} */ task) => task() });
output.expose(console);
defineLazy(console, 'Console', () => require('internal/console/console_class').Console);

onStart(() => output.restart());

module.exports = console;
