// Frames the body of an outgoing message.

const { Buffer } = require('buffer');
const { codedError, invalidArgType } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');

const kBodyBytes = Symbol('bodyBytes');
const kRejectsBody = Symbol('rejectsBody');

/** @typedef {(error?: Error) => void} Done */

/** Whether text in this encoding can be joined to the ASCII around it. @param {unknown} encoding */
const isJoinable = (encoding) => !encoding || encoding === 'utf8' || encoding === 'latin1';

/** @param {unknown} chunk */
function validateChunk(chunk) {
  if (chunk === null) throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  if (!(chunk instanceof Uint8Array) && typeof chunk !== 'string') {
    throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  }
}

/** Reports a write to a message that has ended or been destroyed. @param {Outgoing} message @param {Done} [callback] */
function refuseWrite(message, callback) {
  const error = message.finished
    ? codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
    : codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
  const isReported = !message.destroyed;
  nextTick(() => {
    callback?.(error);
    if (isReported && !message.destroyed) message.emit('error', error);
  });
}

/** @param {Outgoing} message @param {number} length @param {boolean} isLast */
function enforceLength(message, length, isLast) {
  const expected = message._contentLength;
  const total = /** @type {number} */ (message[kBodyBytes]) + length;
  const applies = expected !== null && message._hasBody && !message._removedContLen && !message.chunkedEncoding;
  if (applies && (isLast ? total !== expected : total > expected)) {
    const text = `Response body's content-length of ${total} byte(s) does not match the content-length of ${expected} byte(s) set in header`;
    throw codedError(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', text);
  }
  message[kBodyBytes] = total;
}

/**
 * Sends part of the body, after the head if that has not gone yet.
 * @param {Outgoing} message
 * @param {string | Uint8Array} chunk
 * @param {string | undefined} encoding
 * @param {Done | undefined} callback
 * @param {boolean} isLast
 * @returns {boolean} false if the writer should wait for `drain`
 */
function sendBody(message, chunk, encoding, callback, isLast) {
  const isText = typeof chunk === 'string';
  let length = isText ? -1 : chunk.length;
  if (!message._header) {
    if (isText && isLast) length = Buffer.byteLength(chunk, encoding);
    if (isLast) message._contentLength = length;
    message._implicitHeader();
  }
  const { chunkedEncoding } = message;
  if (length < 0 && (chunkedEncoding || message.strictContentLength)) length = Buffer.byteLength(chunk, encoding);
  if (message.strictContentLength) enforceLength(message, length, isLast);
  if (!message._hasBody) {
    if (message[kRejectsBody] && (chunk.length > 0 || !isLast)) {
      const text = 'Adding content for this request method or response status is not allowed.';
      throw codedError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', text);
    }
    if (isLast) return message._send('', 'latin1', callback);
    if (callback) nextTick(callback);
    return true;
  }
  if (!chunkedEncoding) return message._send(chunk, encoding, callback);
  const ending = isLast ? `0\r\n${message._trailer}\r\n` : '';
  if (length === 0) return message._send(ending, 'latin1', callback);
  const opening = `${length.toString(16)}\r\n`;
  // The head and trailers are Latin-1, so they stay apart from text that is not.
  if (isText && isJoinable(encoding) && message._headerSent && message._trailer === '') {
    return message._send(`${opening}${chunk}\r\n${ending}`, encoding, callback);
  }
  message.cork();
  message._send(opening, 'latin1');
  message._send(chunk, encoding);
  const hasRoom = message._send(`\r\n${ending}`, 'latin1', callback);
  message.uncork();
  return hasRoom;
}

module.exports = { isJoinable, kBodyBytes, kRejectsBody, refuseWrite, sendBody, validateChunk };
