// `gzip`, `gzipSync` and their kin. They need no stream, so a program that uses only them never loads one.

const { Buffer } = require('buffer');
const { invalidArgType } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { Handle, Job, later } = require('internal/zlib/handle');
const { asBytes, settingsFor } = require('internal/zlib/settings');

/** @typedef {import('internal/zlib/settings').Mode} Mode */

/** @param {Mode} mode @param {unknown} data @param {unknown} options */
function startJob(mode, data, options) {
  const settings = settingsFor(mode, options);
  const input = typeof data === 'string' ? Buffer.from(data) : asBytes(data);
  if (!input) throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], data);
  if (mode === 'ZstdCompress') settings.native.pledgedSrcSize ??= input.length;
  return new Job(new Handle(settings), settings, input, settings.finishFlush);
}

/** @param {InstanceType<typeof Job>} job @param {Uint8Array} buffer @param {unknown} options */
function resultOf(job, buffer, options) {
  if (!(/** @type {Options} */ (options)?.info)) return buffer;
  const engine = require('internal/zlib/streams').createStream(job.settings.mode, options);
  engine.bytesWritten = job.bytesRead;
  engine.close();
  return { buffer, engine };
}

/** @param {Mode} mode @param {unknown} data @param {unknown} [options] */
function convertSync(mode, data, options) {
  const job = startJob(mode, data, options);
  try {
    return resultOf(job, job.finish(), options);
  } finally {
    job.handle.close();
  }
}

/** @param {Mode} mode @param {unknown} data @param {unknown} options @param {unknown} callback */
function convert(mode, data, options, callback) {
  if (typeof options === 'function') return convert(mode, data, undefined, options);
  validateFunction(callback, 'callback');
  const job = startJob(mode, data, options);
  later(function advance() {
    let output;
    try {
      output = job.step();
    } catch (error) {
      job.handle.close();
      return callback(error);
    }
    if (output === undefined) return later(advance);
    job.handle.close();
    callback(null, resultOf(job, output, options));
  });
}

module.exports = { convert, convertSync };
