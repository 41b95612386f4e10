import type { Manifest } from '../runtime/code/library.ts';
import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import { traced } from '../runtime/core/trace.ts';
import { op } from './env.ts';

/** Gives `loaders.js` the other bindings and the modules of `lib`. */
export const loader = {
  openBinding: op.guest([t.string], t.data(), (env, name) =>
    traced(env.tracer, 'binding', name, () => env.openBinding(name)),
  ),

  /** The function that wraps a module's code. */
  loadModule: op.guest([t.string], t.guest, ({ engine: { compiler }, library, tracer }, id) => {
    const bytecode = /^\w/.test(id) ? library.bytecode(id) : undefined;
    if (bytecode === undefined) throw codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${id}`);
    tracer?.begin('module', id);
    return compiler.evaluate(compiler.readBytecode(bytecode));
  }),
  /** The latest module has run. */
  finishModule: op.guest([], t.void, (env) => env.tracer?.end()),

  moduleSource: op.pure([t.string], t.optional(t.string), (env, id) => env.library.source(id)),
  manifest: op.pure([], t.data<Manifest>(), (env) => env.library.manifest),
};
