/** The host's compressors, driven a step at a time. */
import type { CodecOptions, Mode } from '../../bytes/compression.ts';
import { unsupported } from '../../core/errors.ts';
import { builtin } from './builtin.ts';

/**
 * Node has no public way to drive a stream synchronously. These members are undocumented, but have kept their form
 * since Node 10, as widely used packages depend on them.
 */
interface HostStream {
  _handle: {
    onerror(message: string, errno: number, code: string): void;
    writeSync(flush: number, ...inputThenOutput: [Uint8Array, number, number, Uint8Array, number, number]): void;
    params(level: number, strategy: number): void;
    close(): void;
  };
  _writeState: [outputLeft: number, inputLeft: number];
}

const SPARE = new Uint8Array(1);

export const constants = (): Record<string, number> => ({ ...builtin('zlib').constants });

export const crc32 = (data: string | Uint8Array, value: number): number =>
  data.length === 0 ? value : builtin('zlib').crc32(data, value);

const usesDictionary = new Map<string, boolean>();

/** Hosts from before these formats had dictionaries ignore the option. */
function checkDictionarySupport(format: 'brotli' | 'zstd'): void {
  if (!usesDictionary.has(format)) {
    const compress = builtin('zlib')[`${format}CompressSync`] as (data: Uint8Array, options?: object) => Uint8Array;
    const dictionary = Uint8Array.from({ length: 200 }, (_, index) => index);
    usesDictionary.set(format, compress(dictionary, { dictionary }).length < compress(dictionary).length / 2);
  }
  if (!usesDictionary.get(format)) throw unsupported(`A ${format} dictionary on this host's version of Node`);
}

export class NativeCodec {
  readonly #stream: HostStream;
  #failure: Error | undefined;
  inputLeft = 0;
  outputLeft = 0;

  constructor(mode: Mode, options: CodecOptions) {
    const Stream = (builtin('zlib') as unknown as Record<Mode, (new (options: object) => HostStream) | undefined>)[
      mode
    ];
    if (Stream === undefined) throw unsupported(`zlib.${mode} on a host older than Node 22.15`);
    if (options.dictionary && mode.startsWith('Brotli')) checkDictionarySupport('brotli');
    if (options.dictionary && mode.startsWith('Zstd')) checkDictionarySupport('zstd');
    this.#stream = new Stream({ ...options, chunkSize: 64 });
    this.#stream._handle.onerror = (message, errno, code) => {
      this.#failure = Object.assign(new Error(message), { errno, code });
    };
  }

  /** Works until the input is used up, the output is full or the data ends. Node aborts on a `flush` outside 0 to 5. */
  write(flush: number, input: Uint8Array, output: Uint8Array): void {
    const stream = this.#stream;
    if (this.#failure === undefined) stream._handle.writeSync(flush, input, 0, input.length, output, 0, output.length);
    if (this.#failure !== undefined) throw this.#failure;
    this.outputLeft = stream._writeState[0];
    this.inputLeft = stream._writeState[1];
  }

  setParams(level: number, strategy: number): void {
    // zlib may flush here, through pointers that it kept from the last write. This leaves it none to follow.
    this.write(0, SPARE.subarray(0, 0), SPARE.subarray(0, 0));
    this.#stream._handle.params(level, strategy);
    if (this.#failure !== undefined) throw this.#failure;
  }

  /** Closing the stream would queue a tick, and a guest that never yields could queue them without end. */
  close(): void {
    this.#stream._handle.close();
  }
}
