// Undoes `content-encoding`, a chunk at a time, so that a small reply cannot swell beyond what its reader asks for.

const { Readable } = require('stream');

/** @typedef {import('internal/fetch/body').Source} Source */

const CHUNK_BYTES = 64 * 1024;

/** @param {string} coding @param {number} firstByte */
function decoderFor(coding, firstByte) {
  const zlib = require('zlib');
  if (coding === 'zstd') return zlib.createZstdDecompress({ chunkSize: CHUNK_BYTES });
  const { BROTLI_OPERATION_FLUSH, Z_SYNC_FLUSH } = zlib.constants;
  // Browsers accept a stream whose trailer is missing, so servers send them.
  const options = { chunkSize: CHUNK_BYTES, finishFlush: coding === 'br' ? BROTLI_OPERATION_FLUSH : Z_SYNC_FLUSH };
  if (coding === 'br') return zlib.createBrotliDecompress(options);
  if (coding !== 'deflate') return zlib.createGunzip(options);
  // Some servers leave out the zlib header, whose low four bits name the method.
  return (firstByte & 0x0f) === 8 ? zlib.createInflate(options) : zlib.createInflateRaw(options);
}

/** @param {Source} source @param {string} coding @returns {Source} */
function decode(source, coding) {
  /** @type {{ error: unknown } | undefined} */
  let sourceFailure;
  /** @param {Uint8Array} first */
  async function* encoded(first) {
    /** @type {Uint8Array | undefined} */
    let chunk = first;
    for (; chunk !== undefined; chunk = await source.read()) yield chunk;
  }
  async function* decoded() {
    const first = await source.read();
    if (first === undefined) return;
    const decoder = decoderFor(coding, first[0]);
    const input = Readable.from(encoded(first));
    input.on('error', (/** @type {unknown} */ error) => {
      sourceFailure = { error };
      decoder.destroy();
    });
    try {
      for await (const chunk of input.pipe(decoder)) yield new Uint8Array(/** @type {Uint8Array} */ (chunk));
    } catch (cause) {
      throw sourceFailure ? sourceFailure.error : new TypeError('terminated', { cause });
    } finally {
      source.cancel();
    }
  }
  const chunks = decoded();
  return {
    read: async () => (await chunks.next()).value ?? undefined,
    onAbort: (listener) => source.onAbort?.(listener),
    cancel() {
      source.cancel();
      chunks.return().catch(() => {});
    },
  };
}

/** @param {Source} source @param {string[]} codings in the order they were applied */
function decodeAll(source, codings) {
  return codings.every((coding) => /^(br|deflate|(x-)?gzip|zstd)$/.test(coding))
    ? codings.reduceRight(decode, source)
    : source;
}

module.exports = { decodeAll };
