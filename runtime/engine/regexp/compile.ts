/** Compiles a pattern's bytecode to a module with one function. This and all that it imports load on first use. */
import { ModuleBuilder } from '../wasm/builder.ts';
import { decode, NotCompilable } from './decode.ts';
import { Matcher, PARAMETERS } from './matcher.ts';
import { plan } from './plan.ts';

/** The result follows from the arguments alone. There is none for a pattern that is too large, rare or damaged. */
export function compilePattern(bytecode: Uint8Array, wide: boolean): Uint8Array<ArrayBuffer> | undefined {
  const builder = new ModuleBuilder();
  builder.importMemory('engine', 'memory');
  const fuel = {
    global: builder.importGlobal('engine', 'fuel', 'i32', true),
    refuel: builder.importFunction('engine', 'refuel', [], []),
  };
  const fold = builder.importFunction('engine', 'foldCase', ['i32', 'i32'], ['i32']);
  const match = builder.declare(PARAMETERS, ['i32'], 'pattern');
  try {
    const pattern = decode(bytecode);
    const shared = { builder, unicode: pattern.unicode, fold, helpers: new Map() };
    builder.define(match, new Matcher(pattern, plan(pattern), shared, fuel, wide ? 2 : 1).code);
  } catch (error) {
    if (error instanceof NotCompilable) return undefined;
    throw error;
  }
  builder.export('match', match);
  return builder.finish();
}
