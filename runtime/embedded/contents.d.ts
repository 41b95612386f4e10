/** Written by `tools/package/embed.ts`. */
declare module '#embedded/contents' {
  /** `engine.wasm`, compressed, in base64. */
  export const engine: string;
  /** A table of the text of each module of `lib`, compressed, in base64. */
  export const library: string;
  /** SQLite's wasm, packed in the same way, if the embedder's thread had it when it made this thread's program. */
  export const sqlite: string | undefined;
  /** `program.ts` with all it imports, as the packed text of a function that takes these contents and returns its exports. */
  export const program: string;
}
