/** What makes the things that the cache holds: bytecode, JavaScript from TypeScript, and the exports of CommonJS. */
export type Producer = 'engine' | 'typescript' | 'commonjs';

/** Text as the engine holds it: Latin-1, or UTF-16 if it `isWide`. */
export interface CodeUnits {
  bytes: Uint8Array;
  isWide: boolean;
}

export interface CacheEntry {
  /** Undefined unless it is there and whole. */
  read(): Uint8Array | undefined;
  write(content: Uint8Array): void;
}

/** Keeps what was made from source files for later runs. Only a guest that has all of the user's rights gets one. */
export interface CompileCache {
  readonly directory: string;
  /** Undefined if the cache is unusable, or if the work takes less time than a look-up would. */
  entryFor(producer: Producer, source: CodeUnits, settings?: unknown): CacheEntry | undefined;
}
