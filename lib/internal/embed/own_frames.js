// A durable program may log a stack, and must get the same text from a later `lib`. So its stacks have only its own frames.

const { filterFrames } = require('internal/stack_trace');

/** How many others may lie among the program's. */
const SPARE_FRAMES = 100;

/** @param {string} frame as the `captureFrames` op writes it */
function isOwn(frame) {
  const file = frame.split('\x02')[2];
  return Boolean(file) && !file.startsWith('node:');
}

/** @param {string} frames @param {number} limit */
const ownFrames = (frames, limit) => frames.split('\x03').filter(isOwn).slice(0, limit).join('\x03');

module.exports = { showOwnFrames: () => filterFrames(ownFrames, SPARE_FRAMES) };
