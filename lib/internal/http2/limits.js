// How much a peer may waste before its connection is ended. The defaults are Node's.

const { unsupported } = require('internal/errors');
const { ConnectionError, ErrorCode } = require('internal/http2/frames');
const { validateUint32 } = require('internal/validators');

const { now } = internalBinding('loop');

const DEFAULTS = {
  maxHeaderListPairs: 128,
  maxOutstandingPings: 10,
  maxOutstandingSettings: 10,
  maxReservedRemoteStreams: 200,
  maxSendHeaderBlockLength: 64 * 1024,
  maxSessionInvalidFrames: 1000,
  maxSessionMemory: 10,
  maxSessionRejectedStreams: 100,
  maxSettings: 32,
  peerMaxConcurrentStreams: 100,
  streamResetBurst: 1000,
  streamResetRate: 33,
};
/** @typedef {typeof DEFAULTS} Limits */

/** @param {Partial<Limits> & { paddingStrategy?: number }} options @returns {Limits} */
function limitsOf(options) {
  if (options.paddingStrategy) throw unsupported('The paddingStrategy option of http2');
  for (const name of /** @type {const} */ (['maxSessionInvalidFrames', 'maxSessionRejectedStreams']))
    if (options[name] !== undefined) validateUint32(options[name], name);
  const given = Object.entries(options).filter(([name, value]) => name in DEFAULTS && typeof value === 'number');
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

/** @param {string} [failure] */
const enough = (failure) => Object.assign(new ConnectionError(ErrorCode.calm, 'Protocol error'), { failure });

class Patience {
  #limits;
  #invalidFrames = 0;
  #rejectedInARow = 0;
  #resetsLeft;
  #lastResetAt = now();

  /** @param {Limits} limits */
  constructor(limits) {
    this.#limits = limits;
    this.#resetsLeft = limits.streamResetBurst;
  }

  noteInvalidFrame() {
    if (++this.#invalidFrames > this.#limits.maxSessionInvalidFrames) throw enough('TOO_MANY_INVALID_FRAMES');
  }

  /** @param {boolean} isRejected */
  noteStream(isRejected) {
    this.#rejectedInARow = isRejected ? this.#rejectedInARow + 1 : 0;
    if (this.#rejectedInARow > this.#limits.maxSessionRejectedStreams) throw enough();
  }

  /** A stream that is reset at once costs its client nothing, and the server a whole request. */
  noteReset() {
    const { streamResetBurst, streamResetRate } = this.#limits;
    const time = now();
    const regained = ((time - this.#lastResetAt) / 1000) * streamResetRate;
    this.#resetsLeft = Math.min(this.#resetsLeft + regained, streamResetBurst) - 1;
    this.#lastResetAt = time;
    if (this.#resetsLeft < 0) throw enough();
  }

  /** A peer that asks for answers and reads none would fill the heap. @param {number} bytes of those it has not read */
  noteUnreadAnswers(bytes) {
    if (bytes > this.#limits.maxSessionMemory * 1e6) throw enough();
  }
}

module.exports = { Patience, limitsOf };
