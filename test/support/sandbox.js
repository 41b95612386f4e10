import { describe, onTestFinished } from 'vitest';
import { createSandbox, run } from '../../dist/index.js';

/** Declares a suite once for each thread mode. Sandboxes that a test opens are disposed when it ends. */
export function inBothModes(title, declare) {
  describe.each(['worker', 'inline'])(`${title} (%s)`, (thread) => {
    const runIn = (code, options) => run(code, { thread, ...options });
    declare({
      thread,
      run: runIn,
      resultOf: async (code, options) => (await runIn(code, options)).value,
      failureOf: (code, options) => rejectionOf(runIn(code, options)),
      async open(options) {
        const box = await createSandbox({ thread, ...options });
        onTestFinished(() => box.dispose());
        return box;
      },
    });
  });
}

export const rejectionOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a rejection, got ${JSON.stringify(value)?.slice(0, 200)}`)),
    (error) => error,
  );
