const { Buffer } = require('buffer');

/** @param {AsyncIterable<any>} stream */
async function blob(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return new (require('internal/blob').Blob)(chunks);
}

/** @param {AsyncIterable<any>} stream */
async function arrayBuffer(stream) {
  return (await blob(stream)).arrayBuffer();
}

/** @param {AsyncIterable<any>} stream */
async function buffer(stream) {
  return Buffer.from(await arrayBuffer(stream));
}

/** @param {AsyncIterable<any>} stream */
async function bytes(stream) {
  return (await blob(stream)).bytes();
}

/** @param {AsyncIterable<any>} stream */
async function text(stream) {
  const decoder = new (require('internal/encoding').TextDecoder)();
  let result = '';
  for await (const chunk of stream)
    result += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return result + decoder.decode();
}

/** @param {AsyncIterable<any>} stream */
async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
