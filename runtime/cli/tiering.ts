import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';

/** V8's own values, in Node 20 and in later releases. */
const DEFAULT_BUDGETS = [1_800_000, 13_000_000];
/** No step of a function costs more than a quarter of the budget that held when the function was compiled. */
const ONE_A_STEP = 4;

const setBudget = (budget: number): void => setFlagsFromString(`--wasm-tiering-budget=${budget}`);

/**
 * V8 optimises a wasm function once it has jumped over a budget of code, which the interpreter, being huge, does within
 * its first hundred instructions. The optimiser then needs a tenth of a second, and Node cannot exit before it is done.
 * Compiled here, the interpreter is optimised only for a program that runs for millions of instructions.
 */
export function compileForLateTierUp(runInterpreter: () => void): void {
  const tag = cachedDataVersionTag();
  setBudget(ONE_A_STEP);
  runInterpreter();
  // A flag cannot be read, but the tag shows when it is as it was. Until then V8 would refuse every code cache.
  for (const budget of DEFAULT_BUDGETS) {
    setBudget(budget);
    if (cachedDataVersionTag() === tag) return;
  }
}
