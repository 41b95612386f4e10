import { evaluate } from '#platform/threads';
import type * as sandbox from '../sandbox/inline.ts';
import { programText } from './assets.ts';

let loading: Promise<typeof sandbox> | undefined;
let program: typeof sandbox | undefined;

/** The embedder's thread evaluates the program only once it asks for a guest of its own. */
export const openInline: typeof sandbox.openInline = (...settings) => {
  if (program !== undefined) return program.openInline(...settings);
  loading ??= evaluate(programText()) as Promise<typeof sandbox>;
  let backend: ReturnType<typeof sandbox.openInline> | undefined;
  const opened = loading.then((loaded) => {
    program = loaded;
    backend = loaded.openInline(...settings);
    return backend;
  });
  return {
    // Arguments are copied when a call is made, so only the first call may wait.
    invoke: async (method, args) => (backend ?? (await opened)).invoke(method, args),
    stop: async (reason) => (backend ?? (await opened)).stop(reason),
  };
};
