// A readable's backlog. As in Node 24 it is a plain array, whose first `bufferIndex` places are spent.

const { Buffer } = require('buffer');

/**
 * @typedef {string | Uint8Array} Chunk any value at all, in object mode
 * @typedef {{ buffer: (Chunk | null)[], bufferIndex: number, length: number, objectMode: boolean, decoder: unknown }} State
 */

/** Not worth a move, and a program that looks sees them empty, as in Node. */
const FEW_PLACES = 256;

/** @param {State} state */
function takeFirst(state) {
  const { buffer, bufferIndex } = state;
  const chunk = /** @type {Chunk} */ (buffer[bufferIndex]);
  const left = Math.max(buffer.length - bufferIndex - 1, 0);
  if (left > 0 && (left > bufferIndex || bufferIndex < FEW_PLACES)) {
    buffer[bufferIndex] = null;
    state.bufferIndex++;
  } else {
    // The rest moves to the front only after as many places were spent, so a chunk costs at most one move.
    for (let place = 0; place < left; place++) buffer[place] = buffer[bufferIndex + 1 + place];
    buffer.length = left;
    state.bufferIndex = 0;
  }
  return chunk;
}

/** @param {State} state @param {Chunk} chunk */
function putBack(state, chunk) {
  if (state.bufferIndex > 0) state.buffer[--state.bufferIndex] = chunk;
  else state.buffer.unshift(chunk);
}

/** @param {State} state */
function takeAll(state) {
  const chunks = state.buffer.slice(state.bufferIndex);
  state.buffer.length = state.bufferIndex = 0;
  return chunks;
}

/** One object, or up to `size` bytes or characters; all of them for a size of 0. @param {number} size @param {State} state */
function take(size, state) {
  if (state.length === 0) return null;
  if (state.objectMode) return takeFirst(state);
  const parts = [];
  for (let left = size || state.length; left > 0 && state.buffer.length > 0; ) {
    const chunk = takeFirst(state);
    if (chunk.length > left) putBack(state, chunk.slice(left));
    parts.push(chunk.length > left ? chunk.slice(0, left) : chunk);
    left -= chunk.length;
  }
  if (state.decoder) return parts.join('');
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}

module.exports = { putBack, take, takeAll };
