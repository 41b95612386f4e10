/** The entry of a chunk that loads when an ES module first imports CommonJS. */
import { parse } from 'cjs-module-lexer';

export function commonJsExports(source: string): { names: string[]; reexports: string[] } {
  try {
    const { exports, reexports } = parse(source);
    return { names: exports, reexports };
  } catch {
    // Whatever is wrong with the source, the engine says it better when the module runs.
    return { names: [], reexports: [] };
  }
}
