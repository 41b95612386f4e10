/**
 * V8 optimises a wasm function once it has jumped over a budget of code, and Node cannot exit while the optimiser is at
 * work. Large functions spend the budget at once: the interpreter within a hundred instructions, for 30 ms
 * of optimising. So the command line holds the optimiser back from those until a program has run long enough to gain
 * by it. Each flag is put back at once, so any other function, and any module made later, is optimised as usual.
 */
import { builtin } from '#platform/builtin';
import { type Engine, enterInterpreter } from '../engine/engine.ts';

/** V8's own values, in Node 20 and in later releases. */
const DEFAULT_BUDGETS = [1_800_000, 13_000_000];
const BUDGET = 13_000_000;
/** How many instructions each gets through before it is optimised. */
const STEPS = { interpreter: 2_600_000, compiler: 130_000 };

const setFlagsFromString = (flags: string): void => builtin('v8').setFlagsFromString(flags);
const setBudget = (budget: number): void => setFlagsFromString(`--wasm-tiering-budget=${budget}`);

function underBudget<T>(budget: number, work: () => T): T {
  const { cachedDataVersionTag } = builtin('v8');
  const tag = cachedDataVersionTag();
  setBudget(budget);
  try {
    return work();
  } finally {
    // A flag cannot be read, but the tag shows when it is as it was. Until then V8 refuses every code cache.
    for (const usual of DEFAULT_BUDGETS) if (cachedDataVersionTag() !== tag) setBudget(usual);
  }
}

/** V8 compiles a function on its first call, and lets no jump in it cost over a quarter of the budget of that moment. */
const firstCall = (steps: number, work: () => void): void => underBudget((4 * BUDGET) / steps, work);

/** For the main thread, while any worker is too new to want a code cache. */
export function compileEngine(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  setFlagsFromString('--wasm-lazy-validation');
  const module = new WebAssembly.Module(bytes);
  setFlagsFromString('--no-wasm-lazy-validation');
  firstCall(STEPS.interpreter, () => enterInterpreter(module));
  return module;
}

/** Node 20 gives each instance its budget as it is created. */
export const withFullBudget = <T>(instantiate: () => T): T => underBudget(BUDGET, instantiate);

export const prepareCompiler = (engine: Engine): void =>
  firstCall(STEPS.compiler, () =>
    engine.scope(() => engine.compiler.compile('((a) => a.b("c"))', { filename: 'first' })),
  );
