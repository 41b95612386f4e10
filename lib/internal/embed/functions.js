// Functions cross to and from the host by number: ours are positive, the host's negative. This is the guest's end of
// `runtime/core/function-table.ts`, which explains the counting.

const { watch } = require('internal/embed/dropped');
const { runCallback } = require('internal/loop/callbacks');
const { looseRef } = require('internal/loose_ref');

const host = internalBinding('host');

/** From here down, a number is an addon's and not the embedder's. */
const FIRST_LOCAL_ID = -(2 ** 30);

/** @typedef {{ id: number, callable: Function, holder: unknown, count: number, onRelease?: () => void }} Export */
/** @typedef {{ id: number, stub: WeakRef<Function>, count: number }} Import */

/** @type {Map<number, Export>} */
const exported = new Map();
/** @type {WeakMap<Function, Map<unknown, Export>>} */
const exportsByFunction = new WeakMap();
/** @type {Map<number, Import>} */
const imported = new Map();
/** @type {WeakMap<Function, number>} */
const stubIds = new WeakMap();
let lastId = 0;
let isFinal = false;
/** @type {((last: number) => number) | undefined} */
let nextNumber;

/** A number that no function has. */
function takeId() {
  lastId = nextNumber?.(lastId) ?? lastId + 1;
  return lastId;
}

/** @param {Import} entry */
const releasing = (entry) => () => {
  if (imported.get(entry.id) === entry) imported.delete(entry.id);
  (entry.id > FIRST_LOCAL_ID ? host : internalBinding('addons')).release(entry.id, entry.count);
};

/** @param {Function} callable @param {unknown} holder */
function toReference(callable, holder) {
  const stubId = stubIds.get(callable);
  if (stubId !== undefined) return stubId;
  const siblings = exportsByFunction.get(callable) ?? new Map();
  let entry = siblings.get(holder);
  if (entry === undefined) {
    entry = { id: takeId(), callable, holder, count: 0 };
    exportsByFunction.set(callable, siblings.set(holder, entry));
    exported.set(entry.id, entry);
  }
  entry.count++;
  return entry.id;
}

/** For a function that crosses once. @param {Function} callable @param {() => void} onRelease */
function exportPort(callable, onRelease) {
  const id = takeId();
  exported.set(id, { id, callable, holder: undefined, count: 1, onRelease });
  return id;
}

/**
 * With `isLast`, what `send` sends is the value of a `run`, and the host will have no guest to ask for more.
 * @template T
 * @param {boolean} isLast
 * @param {() => T} send
 */
function sending(isLast, send) {
  const outer = isFinal;
  isFinal = isLast;
  try {
    return send();
  } finally {
    isFinal = outer;
  }
}

const isSendingFinal = () => isFinal;

/** @param {typeof nextNumber} source */
function takeNumbersFrom(source) {
  nextNumber = source;
}

/** @returns {never} */
function refuseLost() {
  const message = 'This comes from a cell that failed and was undone';
  throw require('internal/errors').codedError(Error, 'ERR_MINIRT_CELL_UNDONE', message);
}

/** @param {number} id @param {string} name */
function fromReference(id, name) {
  if (id > 0) return exported.get(id)?.callable ?? refuseLost;
  const known = imported.get(id);
  const existing = known?.stub.deref();
  if (known !== undefined && existing !== undefined) {
    known.count++;
    return existing;
  }
  const stub = Object.defineProperty(host.call.bind(undefined, id), 'name', { value: name });
  const entry = { id, stub: looseRef(stub), count: 1 };
  stubIds.set(stub, id);
  imported.set(id, entry);
  watch(entry.stub, releasing(entry));
  return stub;
}

/** @param {number} id @param {...unknown} args */
function invoke(id, ...args) {
  const { callable, holder } = exported.get(id) ?? refuseLost();
  return Reflect.apply(callable, holder, args);
}

/** Port 0 takes the host's notices. @param {number} id @param {string} operation @param {number[]} argument */
const usePort = (id, operation, argument) =>
  id === 0 ? require('internal/embed/live/outcomes').NOTICES[operation](argument) : invoke(id, operation, argument);

/** @param {number} id @param {number} count */
function release(id, count) {
  const entry = exported.get(id);
  if (entry === undefined) return;
  entry.count -= count;
  if (entry.count > 0) return;
  exported.delete(id);
  exportsByFunction.get(entry.callable)?.delete(entry.holder);
  if (entry.onRelease !== undefined) runCallback(entry.onRelease, undefined, [], undefined);
}

module.exports = {
  exportPort,
  fromReference,
  invoke,
  isSendingFinal,
  release,
  sending,
  takeId,
  takeNumbersFrom,
  toReference,
  usePort,
};
