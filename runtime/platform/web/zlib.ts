/** zlib, driven a step at a time. The browser's own compressors are asynchronous and take no options. */
import {
  Z_BUF_ERROR,
  Z_FINISH,
  type Z_FlushMode,
  Z_NEED_DICT,
  Z_OK,
  Z_STREAM_END,
  type Z_Strategy,
  ZStream,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateSetDictionary,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  zlibInflateSetDictionary,
} from 'pako';
import type { CodecOptions, Mode } from '../../bytes/compression.ts';
import { encode } from './encoding.ts';
import { needsMachine, notInBrowser } from './machine.ts';

const DEFLATED = 8;
const GZIP_FIRST_BYTE = 0x1f;
/** By status, from the highest down. */
const STATUSES = 'NEED_DICT STREAM_END OK ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR'.split(' ');
const numbered = (names: string, first = 0) => names.split(' ').map((name, index) => [name, first + index]);
const range = (name: string, min: number, max: number, usual: number) => [
  [`Z_MIN_${name}`, min],
  [`Z_MAX_${name}`, max],
  [`Z_DEFAULT_${name}`, usual],
];

export const constants = (): Record<string, number> =>
  Object.fromEntries([
    ...numbered('Z_NO_FLUSH Z_PARTIAL_FLUSH Z_SYNC_FLUSH Z_FULL_FLUSH Z_FINISH Z_BLOCK'),
    ...STATUSES.map((name, index) => [`Z_${name}`, Z_NEED_DICT - index]),
    ...numbered('Z_DEFAULT_COMPRESSION Z_NO_COMPRESSION Z_BEST_SPEED', -1),
    ['Z_BEST_COMPRESSION', 9],
    ...numbered('Z_DEFAULT_STRATEGY Z_FILTERED Z_HUFFMAN_ONLY Z_RLE Z_FIXED'),
    ...numbered('DEFLATE INFLATE GZIP GUNZIP DEFLATERAW INFLATERAW UNZIP', 1),
    ...range('WINDOWBITS', 8, 15, 15),
    ...range('CHUNK', 64, Infinity, 16_384),
    ...range('MEMLEVEL', 1, 9, 8),
    ...range('LEVEL', -1, 9, -1),
  ]);

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** pako keeps its own to itself. */
export function crc32(data: string | Uint8Array, value: number): number {
  const bytes = typeof data === 'string' ? encode(data, 'utf8') : data;
  let crc = ~value;
  for (let index = 0; index < bytes.length; index++) {
    crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ (bytes[index] as number)) & 0xff] as number);
  }
  return ~crc >>> 0;
}

/** zlib is told the format through the sign and size of this number. */
function windowArgument(mode: Mode, bits: number): number {
  if (mode.endsWith('Raw')) return mode === 'DeflateRaw' ? -Math.max(bits, 9) : -bits;
  return bits + (mode === 'Unzip' ? 32 : mode.startsWith('G') ? 16 : 0);
}

export class NativeCodec {
  readonly #stream = new ZStream();
  readonly #compresses: boolean;
  readonly #dictionary: Uint8Array | undefined;
  /** Undefined until `Unzip` has seen its first byte. */
  #readsGzip: boolean | undefined;
  #failure: Error | undefined;
  inputLeft = 0;
  outputLeft = 0;
  readonly setParams: (level: number, strategy: number) => void = needsMachine("Changing a zlib stream's params");

  constructor(mode: Mode, { windowBits = 15, level = -1, memLevel = 8, strategy = 0, dictionary }: CodecOptions) {
    if (/^(Brotli|Zstd)/.test(mode)) throw notInBrowser(`zlib.${mode}`);
    const stream = this.#stream;
    const window = windowArgument(mode, windowBits);
    this.#compresses = /^(Deflate|Gzip)/.test(mode);
    this.#readsGzip = mode === 'Unzip' ? undefined : mode === 'Gunzip';
    this.#dictionary = dictionary?.length ? dictionary : undefined;
    const status = this.#compresses
      ? zlibDeflateInit2(stream, level, DEFLATED, window, memLevel, strategy as Z_Strategy)
      : zlibInflateInit2(stream, window);
    if (status !== Z_OK) this.#fail(status, 'Initialization failed');
    if (this.#dictionary && mode.startsWith('Deflate')) zlibDeflateSetDictionary(stream, this.#dictionary);
    if (this.#dictionary && mode === 'InflateRaw') zlibInflateSetDictionary(stream, this.#dictionary);
  }

  /** Works until the input is used up, the output is full or the data ends. */
  write(flush: number, input: Uint8Array, output: Uint8Array): void {
    if (this.#failure !== undefined) throw this.#failure;
    const stream = this.#stream;
    Object.assign(stream, { input, next_in: 0, avail_in: input.length, output, next_out: 0, avail_out: output.length });
    const status = this.#compresses ? zlibDeflate(stream, flush as Z_FlushMode) : this.#inflate(flush as Z_FlushMode);
    const wantsMore = status === Z_OK || status === Z_BUF_ERROR;
    if (wantsMore && flush === Z_FINISH && stream.avail_out > 0) this.#fail(Z_BUF_ERROR, 'unexpected end of file');
    if (status === Z_NEED_DICT) this.#fail(status, this.#dictionary ? 'Bad dictionary' : 'Missing dictionary');
    if (!wantsMore && status !== Z_STREAM_END) this.#fail(status, stream.msg || 'zlib error');
    this.inputLeft = stream.avail_in;
    this.outputLeft = stream.avail_out;
  }

  close(): void {
    this.#stream.state = null;
  }

  #inflate(flush: Z_FlushMode): number {
    const stream = this.#stream;
    if (stream.avail_in > 0) this.#readsGzip ??= stream.input[0] === GZIP_FIRST_BYTE;
    let status = zlibInflate(stream, flush);
    if (status === Z_NEED_DICT && this.#dictionary && zlibInflateSetDictionary(stream, this.#dictionary) === Z_OK) {
      status = zlibInflate(stream, flush);
    }
    // A gzip file may have several members, and zeros after the last.
    while (status === Z_STREAM_END && this.#readsGzip && stream.avail_in > 0 && stream.input[stream.next_in] !== 0) {
      zlibInflateReset(stream);
      status = zlibInflate(stream, flush);
    }
    return status;
  }

  #fail(errno: number, message: string): never {
    this.#failure = Object.assign(new Error(message), { errno, code: `Z_${STATUSES[Z_NEED_DICT - errno]}` });
    throw this.#failure;
  }
}
