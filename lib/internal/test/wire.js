// How a file of tests sends its events to the process that started it: as marked lines among its own output.

const { Buffer } = require('buffer');
const { errorNamed } = require('internal/errors');
const { inspect } = require('internal/util/inspect');
const { isNativeError } = require('util/types');
const { deserialize } = require('internal/v8/deserializer');
const { serialize } = require('internal/v8/serializer');

const MARK = '\0test-event ';
const MAX_CAUSES = 8;

/**
 * What a test threw may be anything, so what cannot be copied goes as the way that it prints.
 * @typedef {{ value?: unknown, shown?: string, error?: { name: string, message: string, stack?: string }, fields?: [string, Packed][] }} Packed
 */

/** @param {unknown} value @returns {Packed} */
function pack(value, depth = 0) {
  if (!(isNativeError(value) || value instanceof Error) || depth === MAX_CAUSES) {
    try {
      return { value: deserialize(serialize(value)) };
    } catch {
      return { shown: inspect(value, { breakLength: Infinity }) };
    }
  }
  const { name, message, stack } = /** @type {Error} */ (value);
  /** @type {[string, Packed][]} */
  const fields = Object.entries(/** @type {Error} */ (value)).map(([key, field]) => [key, pack(field, depth + 1)]);
  return { error: { name: `${name}`, message: `${message}`, stack: `${stack}` }, fields };
}

/** @param {Packed} packed @returns {unknown} */
function unpack({ value, shown, error, fields = [] }) {
  if (shown !== undefined) return Object.defineProperty({}, inspect.custom, { value: () => shown });
  if (error === undefined) return value;
  const result = Object.assign(errorNamed(error.name, error.message), { stack: error.stack });
  for (const [key, field] of fields)
    Object.defineProperty(result, key, { value: unpack(field), enumerable: true, writable: true, configurable: true });
  return result;
}

/** @param {string} type @param {Partial<import('internal/test/events').Data>} data */
function encodeEvent(type, data) {
  const error = data.details?.error;
  const plain = error === undefined ? data : { ...data, details: { ...data.details, error: pack(error) } };
  return `${MARK}${serialize({ type, data: plain }).toString('base64')}\n`;
}

/**
 * @param {string} line of a file's standard output, with its end
 * @returns {[output: string, event?: import('internal/test/events').TestEvent]}
 */
function decodeLine(line) {
  const at = line.lastIndexOf(MARK);
  try {
    if (at === -1) return [line];
    const event = /** @type {import('internal/test/events').TestEvent} */ (
      deserialize(Buffer.from(line.slice(at + MARK.length), 'base64'))
    );
    const { details } = event.data;
    if (details?.error) Object.assign(details, { error: unpack(/** @type {Packed} */ (details.error)) });
    return [line.slice(0, at), event];
  } catch {
    // The process was killed in the middle of it.
    return [line];
  }
}

module.exports = { decodeLine, encodeEvent };
