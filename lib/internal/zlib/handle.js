// The guest's end of one of the host's compressors, and the loop that runs a whole input through it.

const { concat } = require('internal/buffer/statics').statics;
const { windowOn } = require('internal/buffer/bytes');
const { codedError } = require('internal/errors');
const { request } = require('internal/loop/requests');
const resources = require('internal/loop/resources');

/** @typedef {import('internal/zlib/settings').Settings} Settings */
/** @typedef {Parameters<typeof binding.write>[1]} Flush */

const binding = internalBinding('zlib');
const LARGEST_CHUNK = 1 << 20;

/** Packages such as pngjs and tar reach it as `stream._handle`, and expect Node's names. */
class Handle {
  /** What the last write left of its output and of its input. */
  state = new Uint32Array(2);

  /** @param {Settings} settings */
  constructor({ mode, native }) {
    this.id = binding.open(mode, native);
  }

  /**
   * @param {number} flush the host checks it
   * @param {Uint8Array} input @param {number} inputStart @param {number} inputLength
   * @param {Uint8Array} output @param {number} outputStart @param {number} outputLength
   */
  writeSync(flush, input, inputStart, inputLength, output, outputStart, outputLength) {
    const source = windowOn(input, inputStart, inputStart + inputLength);
    const left = binding.write(
      this.id,
      /** @type {Flush} */ (flush),
      source,
      windowOn(output, outputStart, outputStart + outputLength),
    );
    this.state[0] = left[1];
    this.state[1] = left[0];
  }

  /** @param {number} level @param {number} strategy */
  params(level, strategy) {
    binding.setParams(this.id, level, strategy);
  }

  reset() {
    binding.reset(this.id);
  }

  close() {
    resources.close(this.id);
  }
}

/** Runs `callback` on a later turn of the loop. @param {() => void} callback */
const later = (callback) => request(binding.pause, [], callback);

const trailingJunk = () =>
  codedError(
    TypeError,
    'ERR_TRAILING_JUNK_AFTER_STREAM_END',
    'Trailing junk found after the end of the compressed stream',
  );

/** Gathers all the output for one input. */
class Job {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #length = 0;
  #chunkSize;
  bytesRead = 0;

  /** @param {Handle} handle @param {Settings} settings @param {Uint8Array} input @param {number} flush */
  constructor(handle, settings, input, flush) {
    this.handle = handle;
    this.settings = settings;
    this.input = input;
    this.flush = flush;
    this.#chunkSize = Math.min(settings.chunkSize, LARGEST_CHUNK);
  }

  /** Fills one more chunk. Returns the whole output once there is no more. */
  step() {
    const { handle, input, settings } = this;
    const size = this.#chunkSize;
    const chunk = new Uint8Array(size);
    handle.writeSync(this.flush, input, this.bytesRead, input.length - this.bytesRead, chunk, 0, size);
    const room = handle.state[0];
    this.bytesRead = input.length - handle.state[1];
    this.#chunks.push(chunk);
    this.#length += size - room;
    if (this.#length > settings.maxOutputLength) {
      const message = `Cannot create a Buffer larger than ${settings.maxOutputLength} bytes`;
      throw codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', message);
    }
    // At level 0 the room for output decides where blocks end, so it stays as in Node.
    if (settings.native.level !== 0) this.#chunkSize = Math.min(size * 2, LARGEST_CHUNK);
    if (room === 0) return undefined;
    if (settings.rejectsGarbage && this.bytesRead < input.length) throw trailingJunk();
    return concat(this.#chunks, this.#length);
  }

  finish() {
    for (;;) {
      const output = this.step();
      if (output !== undefined) return output;
    }
  }
}

module.exports = { Handle, Job, later, trailingJunk };
