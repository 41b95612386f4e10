// Turns the headers of an outgoing message into text, and settles how its body and connection are to end.

const { codedError, invalidArgValue } = require('internal/errors');
const { headerKey, validateHeaderValue } = require('internal/http/fields');
/** @typedef {Record<string, [name: string, value: unknown]>} Headers */

/** By lower-case name, `[name, value]` for each header that was set. Null until there is one. */
const kHeaders = Symbol('outgoingHeaders');
const kUniqueHeaders = Symbol('uniqueHeaders');

/** File names are commonly given as UTF-8 bytes in a Latin-1 string, which must not be encoded a second time. */
const kHasBinaryHead = Symbol('hasBinaryHead');

const SEEN = { connection: 1, length: 2, coding: 4, date: 8, expect: 16, trailer: 32 };

let dateLine = '';
let dateExpiry = 0;

function currentDateLine() {
  const time = Date.now();
  if (time >= dateExpiry || time < dateExpiry - 1000) {
    dateLine = `Date: ${new Date(time).toUTCString()}\r\n`;
    dateExpiry = time - (time % 1000) + 1000;
  }
  return dateLine;
}

/** Lets a header that the program set steer the message. @param {Outgoing} message @param {string} key @param {string} value */
function obey(message, key, value) {
  switch (key) {
    case 'content-length':
      message._contentLength = +value;
      message._removedContLen = false;
      return SEEN.length;
    case 'connection':
      message._removedConnection = false;
      if (/\bclose\b/i.test(value)) message._last = true;
      else message.shouldKeepAlive = true;
      return SEEN.connection;
    case 'transfer-encoding':
      message._removedTE = false;
      if (/\bchunked\b/i.test(value)) message.chunkedEncoding = true;
      return SEEN.coding;
    case 'content-disposition':
      message[kHasBinaryHead] = true;
      return 0;
    case 'keep-alive':
      message._defaultKeepAlive = false;
      return 0;
    case 'date':
    case 'expect':
    case 'trailer':
      return SEEN[key];
    default:
      return 0;
  }
}

/** Headers as an object, a flat list or a list of pairs, as a flat list. @param {Fields | unknown[]} headers @returns {unknown[]} */
function flatten(headers) {
  if (!Array.isArray(headers)) {
    const flat = [];
    for (const name in headers) if (Object.hasOwn(headers, name)) flat.push(name, headers[name]);
    return flat;
  }
  if (Array.isArray(headers[0]))
    return headers.flatMap((pair) => [/** @type {unknown[]} */ (pair)[0], /** @type {unknown[]} */ (pair)[1]]);
  if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
  return headers;
}

/** @param {Outgoing} message @param {string} name @param {string} key @param {unknown[]} values */
function linesOf(message, name, key, values) {
  const isJoined =
    (key === 'cookie' && values.length > 1) || /** @type {Set<string> | null} */ (message[kUniqueHeaders])?.has(key);
  return isJoined ? `${name}: ${values.join('; ')}\r\n` : values.map((value) => `${name}: ${value}\r\n`).join('');
}

/** @param {Outgoing} message @param {number} seen */
function connectionLines(message, seen) {
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  if (seen & SEEN.connection) return '';
  const hasKnownEnd = seen & SEEN.length || message.useChunkedEncodingByDefault || message.agent;
  if (!message.shouldKeepAlive || !hasKnownEnd) message._last = true;
  else if (!message.maxRequestsOnConnectionReached) {
    if (!message._keepAliveTimeout || !message._defaultKeepAlive) return 'Connection: keep-alive\r\n';
    const max =
      /** @type {number} */ (message._maxRequestsPerSocket) > 0 ? `, max=${message._maxRequestsPerSocket}` : '';
    return `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(message._keepAliveTimeout / 1000)}${max}\r\n`;
  }
  return 'Connection: close\r\n';
}

/** For a message whose headers do not say where its body ends. @param {Outgoing} message @param {number} seen */
function framingLine(message, seen) {
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return '';
  }
  if (message.useChunkedEncodingByDefault) {
    const hasLength = typeof message._contentLength === 'number' && !message._removedContLen;
    if (hasLength && !(seen & SEEN.trailer)) return `Content-Length: ${message._contentLength}\r\n`;
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  message._last = true;
  return '';
}

/** Sets `message._header`. @param {Outgoing} message @param {string} startLine @param {Headers | Fields | unknown[] | null | undefined} headers */
function storeHead(message, startLine, headers) {
  let text = startLine;
  let seen = 0;
  if (headers === message[kHeaders]) {
    for (const key in headers) {
      const entry = /** @type {Headers} */ (headers)[key];
      const value = entry[1];
      text += Array.isArray(value) ? linesOf(message, entry[0], key, value) : `${entry[0]}: ${value}\r\n`;
      seen |= obey(message, key, /** @type {string} */ (value));
    }
  } else if (headers) {
    const flat = flatten(headers);
    for (let index = 0; index < flat.length; index += 2) {
      const name = /** @type {string} */ (flat[index]);
      const value = flat[index + 1];
      const key = headerKey(name);
      validateHeaderValue(name, value);
      text += Array.isArray(value) ? linesOf(message, name, key, value) : `${name}: ${value}\r\n`;
      seen |= obey(message, key, /** @type {string} */ (value));
    }
  }
  if (message.sendDate && !(seen & SEEN.date)) text += currentDateLine();
  // These have no body, so a last chunk would be taken for the next response. Some clients wait for one all the same.
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    message.chunkedEncoding = message.shouldKeepAlive = false;
  }
  text += connectionLines(message, seen);
  if (!(seen & (SEEN.length | SEEN.coding))) text += framingLine(message, seen);
  if (seen & SEEN.trailer && !message.chunkedEncoding) {
    throw codedError(Error, 'ERR_HTTP_TRAILER_INVALID', 'Trailers are invalid with this transfer encoding');
  }
  message._header = `${text}\r\n`;
  if (seen & SEEN.expect) message._send('');
}

module.exports = { flatten, kHasBinaryHead, kHeaders, kUniqueHeaders, linesOf, storeHead };
