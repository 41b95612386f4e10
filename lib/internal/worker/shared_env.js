// `SHARE_ENV`. Each change to `process.env` goes to the threads that share it, and each use first takes in theirs.

const { receiveMessageOnPort } = require('internal/messaging');
const { traps, variables } = require('internal/process/env');

/** @typedef {import('internal/worker/state').Port} Port */
/** @typedef {[name: string, value: string | undefined]} Change */

/** To the parent and the workers that share. @type {Set<Port>} */
const ports = new Set();
const { set, deleteProperty, getOwnPropertyDescriptor = Reflect.getOwnPropertyDescriptor } = traps;

/** @param {Change} change @param {Port} [from] */
function pass(change, from) {
  for (const port of ports) if (port !== from) port.postMessage(change);
}

/** @param {Change} change @param {Port} from */
function apply(change, from) {
  const [name, value] = change;
  if (value === undefined) deleteProperty?.(variables, name);
  else set?.(variables, name, value, process.env);
  pass(change, from);
}

function catchUp() {
  for (const port of ports)
    for (let next = receiveMessageOnPort(port); next !== undefined; next = receiveMessageOnPort(port))
      apply(/** @type {Change} */ (next.message), port);
}

for (const name of /** @type {const} */ ([
  'get',
  'has',
  'ownKeys',
  'getOwnPropertyDescriptor',
  'set',
  'defineProperty',
  'deleteProperty',
])) {
  const trap = traps[name] ?? Reflect[name];
  const changes = /^(set|de)/.test(name);
  Reflect.set(traps, name, (/** @type {unknown[]} */ ...args) => {
    catchUp();
    const result = Reflect.apply(trap, undefined, args);
    const key = args[1];
    if (changes && typeof key === 'string') pass([key, getOwnPropertyDescriptor(variables, key)?.value]);
    return result;
  });
}

/** @param {Port} port */
function shareEnvThrough(port) {
  ports.add(port);
  port.on('message', (/** @type {Change} */ change) => apply(change, port)).on('close', () => ports.delete(port));
  port.unref();
}

module.exports = { shareEnvThrough };
