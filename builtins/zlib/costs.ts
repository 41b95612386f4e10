/** What each compressor costs the host, and how to keep that within a guest's limits. */
import type { CodecOptions, Mode } from '../../runtime/bytes/compression.ts';
import { codedError } from '../../runtime/core/errors.ts';
import { MB } from '../../runtime/core/limits.ts';

export interface Progress {
  bytesIn: number;
  bytesOut: number;
  firstByte: number;
}

export interface Plan {
  options: CodecOptions;
  /** The most input for one call, which nothing can interrupt. */
  sliceBytes: number;
  /** For an encoder that would otherwise save up its work for one long call. */
  flushEveryBytes?: number;
  /** An estimate from above of the native memory in use. */
  stateBytes(progress: Progress): number;
}

const KB = 1024;
const Brotli = { quality: 1, window: 2, blockBits: 3, decodesLargeWindow: 1 };
const Zstd = { level: 100, windowLog: 101, hashLog: 102, chainLog: 103, searchLog: 104, longDistance: 160 };
const ZSTD_LONG_HASH_LOG = 161;
const ZSTD_WINDOW_LOG_MAX = 100;
const ZSTD_WORKERS = 400;
/** As deep as the highest level searches. */
const ZSTD_MAX_SEARCH_LOG = 9;
/** The tables and window of a stream of unknown length, by level. */
const ZSTD_LEVEL_MB = [4, 2, 3, 4, 6, 7, 7, 9, 9, 18, 28, 28, 48, 40, 56, 72, 40, 60, 60, 96, 200, 400, 840];
/** Brotli and zstd index a whole dictionary in one call. */
const MAX_DICTIONARY_BYTES = MB;

function brotliEncoder(options: CodecOptions): Plan {
  const param = (key: number, usual: number) => (options.params?.[key] ?? usual) >>> 0;
  const quality = param(Brotli.quality, 11);
  const windowBits = Math.min(param(Brotli.window, 22), 30);
  const isSlow = quality >= 10;
  // These tables are cleared at once. The second is the one that finds distant matches in a large window.
  const cleared = (quality === 4 ? 5 * MB : MB) + (windowBits > 24 && !isSlow ? 64 * MB : 0);
  // These are filled as input comes, but hashing can send each byte to a page of its own.
  const filled = (bytesIn: number) =>
    isSlow ? Math.min(bytesIn * 128, 16 * MB) : Math.min(bytesIn * 4 * KB, 2 ** (16 + quality));
  return {
    options,
    sliceBytes: 128 * KB,
    flushEveryBytes: isSlow ? 64 * KB : param(Brotli.blockBits, 0) > 18 ? 256 * KB : MB,
    stateBytes: ({ bytesIn }) =>
      cleared + filled(bytesIn) + Math.min(bytesIn, 2 ** (windowBits + 1)) * (isSlow ? 6 : 2),
  };
}

/** The decoder may fill its whole window before it gives any output. The stream's first bits say how large that is. */
function brotliDecoder(options: CodecOptions): Plan {
  const isLarge = Boolean(options.params?.[Brotli.decodesLargeWindow]);
  const windowBits = (byte: number) => (isLarge && byte === 0x11 ? 30 : 17 + (byte & 1 ? (byte >> 1) & 7 : 0));
  return { options, sliceBytes: 256 * KB, stateBytes: ({ firstByte }) => 256 * KB + 2 ** windowBits(firstByte) };
}

function zstdEncoder(options: CodecOptions): Plan {
  const params = { ...options.params };
  delete params[ZSTD_WORKERS];
  if ((params[Zstd.searchLog] ?? 0) > ZSTD_MAX_SEARCH_LOG) params[Zstd.searchLog] = ZSTD_MAX_SEARCH_LOG;
  const sizeOf = (key: number, unit: number) => (params[key] ? unit * 2 ** Math.min(params[key], 31) : 0);
  const level = Math.max(0, Math.min(params[Zstd.level] ?? 0, ZSTD_LEVEL_MB.length - 1));
  const tables = (ZSTD_LEVEL_MB[level] as number) * MB + sizeOf(Zstd.hashLog, 5) + sizeOf(Zstd.chainLog, 4);
  const window = sizeOf(Zstd.windowLog, 1.2) || (params[Zstd.longDistance] ? 144 * MB : 0);
  // The encoder shrinks its tables to suit a size that it has been promised.
  const promised = 2 * MB + ((options.pledgedSrcSize ?? Infinity) + (options.dictionary?.length ?? 0)) * 64;
  const bytes = Math.min(tables + window, promised) + sizeOf(ZSTD_LONG_HASH_LOG, 8);
  return { options: { ...options, params }, sliceBytes: 128 * KB, stateBytes: () => bytes };
}

function zstdDecoder(options: CodecOptions, memoryBytes: number): Plan {
  const affordable = Math.max(20, Math.floor(Math.log2(memoryBytes / 8)));
  const windowLog = Math.min(options.params?.[ZSTD_WINDOW_LOG_MAX] || 27, affordable);
  return {
    options: { ...options, params: { ...options.params, [ZSTD_WINDOW_LOG_MAX]: windowLog } },
    sliceBytes: 256 * KB,
    stateBytes: ({ bytesOut }) => 512 * KB + Math.min(bytesOut, 2 ** windowLog),
  };
}

/** With no limit to keep, the host does just what Node would, and gives the same bytes. The size only paces collections. */
export const unlimitedPlan = (options: CodecOptions): Plan => ({
  options,
  sliceBytes: Infinity,
  stateBytes: () => MB / 2,
});

export function limitedPlan(mode: Mode, options: CodecOptions, memoryBytes: number): Plan {
  if (/^(Brotli|Zstd)/.test(mode) && (options.dictionary?.length ?? 0) > MAX_DICTIONARY_BYTES) {
    const message = `Under a time or memory limit, a dictionary may have at most ${MAX_DICTIONARY_BYTES} bytes`;
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
  }
  switch (mode) {
    case 'BrotliCompress':
      return brotliEncoder(options);
    case 'BrotliDecompress':
      return brotliDecoder(options);
    case 'ZstdCompress':
      return zstdEncoder(options);
    case 'ZstdDecompress':
      return zstdDecoder(options, memoryBytes);
    case 'Deflate':
    case 'DeflateRaw':
    case 'Gzip':
      return { options, sliceBytes: 16 * KB, stateBytes: () => 400 * KB };
    default:
      return { options, sliceBytes: 256 * KB, stateBytes: () => 64 * KB };
  }
}
