import { Table } from './table.ts';

/** Marks the private keys in hardened source. In a running engine the same atoms are private symbols. */
export const KEY_PREFIX = '$$';

/** What js2c made of `lib`. Neither table is read until a module that the image lacks is asked for. */
export class Library {
  /** The entry of the bytecode table that holds JSON about the build. */
  static readonly MANIFEST = ':manifest';
  readonly #read: (name: 'lib.bin' | 'lib-source.bin') => Uint8Array;
  #bytecode: Table | undefined;
  #sources: Table | undefined;

  constructor(read: (name: 'lib.bin' | 'lib-source.bin') => Uint8Array) {
    this.#read = read;
  }

  get manifest(): Manifest {
    return JSON.parse(new TextDecoder().decode(this.bytecode(Library.MANIFEST)));
  }

  bytecode(id: string): Uint8Array | undefined {
    this.#bytecode ??= new Table(this.#read('lib.bin'));
    return this.#bytecode.get(id);
  }

  source(id: string): string | undefined {
    this.#sources ??= new Table(this.#read('lib-source.bin'));
    const bytes = this.#sources.get(id);
    return bytes && new TextDecoder().decode(bytes);
  }
}

export interface Manifest {
  /** Changes with the engine or with any module, so it can key a cache of bytecode. */
  buildId: string;
  ids: string[];
  /** The names of the private keys in atom order. See `lib/internal/bootstrap/primordials.js`. */
  keys: string[];
  /** Which of the `keys` are methods that `lib` may call on any value. */
  methods: string[];
  /** The build-time switches, which `process.config.variables` shows. */
  config: Record<string, string | number | boolean>;
}
