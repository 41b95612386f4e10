// Values that are more than data. `runtime/sandbox/live/index.ts` explains them, and `runtime/values/kinds.ts` their heads.

const { classOf } = require('internal/class_of');
const functions = require('internal/embed/functions');

const messages = () => require('internal/embed/live/messages');
const mirrors = () => require('internal/embed/live/mirrors');
const outcomes = () => require('internal/embed/live/outcomes');
const ports = () => require('internal/embed/live/ports');

/** @typedef {import('./shapes.d.ts').Chunks} Chunks */
/** @typedef {import('./shapes.d.ts').Head} Head */
/** @typedef {import('./shapes.d.ts').Live} Live */

/** @param {import('./ports').Source} source */
async function readAll({ operations: { next } }) {
  const chunks = [];
  for (;;) {
    const [isDone, chunk] = /** @type {import('./ports').Step} */ (await next());
    if (isDone) return chunks;
    chunks.push(chunk);
  }
}

/**
 * Names a source of chunks for the host. After a `run` there is no guest to ask, so there it is read to its end first.
 * @param {import('./ports').Source} source
 */
function offerChunks(source) {
  if (!functions.isSendingFinal()) return ports().offer(source);
  return `${outcomes().offerPromise(Promise.resolve(source).then(readAll))}`;
}

/** Instances among its fields are how it works, and not what it holds. @param {Chunks} iterable */
function plainFieldsOf(iterable) {
  if (ports().isNodeStream(iterable)) return [];
  return Object.entries(iterable).flatMap(([key, field]) => {
    if (typeof field === 'function') return /^(next|return|throw)$/.test(key) ? [] : [key, field.bind(iterable)];
    const isPlain =
      Object(field) !== field || Array.isArray(field) || Object.getPrototypeOf(field) === Object.prototype;
    return isPlain ? [key, field] : [];
  });
}

/** @param {Chunks} value */
function describeIterable(value) {
  // A script often ends with `stream.on(...)`, and reading that for the host would take the script's data.
  const isIterator = typeof value.next === 'function' || (functions.isSendingFinal() && typeof value.on !== 'function');
  const port = isIterator ? offerChunks(ports().iteratorSource(value)) : ports().offer(ports().iterableSource(value));
  return ['AsyncIterable', [port, isIterator], plainFieldsOf(value)];
}

/** @param {object} object @returns {unknown[] | undefined} */
function describeLive(object) {
  const value = /** @type {Live} */ (object);
  const tag = value[Symbol.toStringTag];
  switch (tag) {
    case 'Request':
    case 'Response':
    case 'Headers':
    case 'Blob':
    case 'File':
      return messages().describe(tag, value);
    case 'URL':
      return [tag, [`${value.href}`]];
    case 'AbortSignal':
      return [tag, [outcomes().offerSignal(value)], value.aborted ? [value.reason] : []];
    case 'ReadableStream':
      return [tag, [offerChunks(ports().readableSource(value))]];
    case 'WritableStream':
      return [tag, [ports().offer(ports().writableSource(value))]];
  }
  if (classOf(value) === 'Promise') return ['Promise', [outcomes().offerPromise(value)]];
  // A proxy that makes up a method for every name, as some routers do, does not claim to have it.
  if (Symbol.asyncIterator in object) return describeIterable(value);
  if (typeof tag !== 'string' || Reflect.get(Object(value.readable), Symbol.toStringTag) !== 'ReadableStream')
    return undefined;
  return ['Object', [], ['readable', value.readable, 'writable', value.writable]];
}

/** @param {import('./ports').Port} port */
function promiseOver(port) {
  // Later, because the copy that it is a part of is still being made.
  const promise = Promise.resolve().then(async () => (await port('wait'))[0]);
  // The host has given it away, and the guest did not ask for it.
  promise.catch(ports().ignore);
  return promise;
}

/** @param {string} kind @param {Head} head */
function reviveLive(kind, head) {
  switch (kind) {
    case 'URL':
      return new (require('url').URL)(head[0]);
    case 'AbortSignal':
      return outcomes().follow(head[0]).signal;
    case 'Promise':
      return promiseOver(ports().open(head[0]));
    case 'ReadableStream':
      return mirrors().readableOver(ports().open(head[0]));
    case 'WritableStream':
      return mirrors().writableOver(ports().open(head[0]));
    case 'AsyncIterable':
      return (head[1] ? mirrors().iteratorOver : mirrors().iterableOver)(ports().open(head[0]));
    default:
      return messages().revive(kind, head);
  }
}

/** @param {Live} target a signal or a request @param {unknown} reason */
const abortMirror = (target, reason) =>
  outcomes().abortMirror(
    target[Symbol.toStringTag] === 'Request' ? /** @type {Signal} */ (messages().signalOf(target)) : target,
    reason,
  );

module.exports = { abortMirror, describeLive, offerChunks, reviveLive };
