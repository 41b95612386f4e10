const { Buffer } = require('buffer');

/** @typedef {AsyncIterable<unknown>} Source */

/** @param {unknown[]} parts */
const blobOf = (parts) => new (require('internal/blob').Blob)(parts);

/** Bytes, which are the usual chunks, are copied once. Anything else is read as a Blob would read it. @param {Source} source */
async function bytes(source) {
  const parts = await Array.fromAsync(source);
  if (!parts.every((part) => part instanceof Uint8Array)) return blobOf(parts).bytes();
  const { buffer, byteOffset, length } = Buffer.concat(parts);
  return new Uint8Array(length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length));
}

/** @param {Source} source */
async function text(source) {
  const decoder = new (require('internal/encoding').TextDecoder)();
  const decode = (/** @type {unknown} */ chunk) =>
    typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  const pieces = await Array.fromAsync(source, decode);
  return pieces.join('') + decoder.decode();
}

module.exports = {
  arrayBuffer: async (/** @type {Source} */ source) => (await bytes(source)).buffer,
  blob: async (/** @type {Source} */ source) => blobOf(await Array.fromAsync(source)),
  buffer: async (/** @type {Source} */ source) => Buffer.from((await bytes(source)).buffer),
  bytes,
  json: async (/** @type {Source} */ source) => JSON.parse(await text(source)),
  text,
};
