import { type GuestValue, t } from '../runtime/core/codecs.ts';
import { type Env, op } from './env.ts';

const compileOptions = t.record({
  filename: t.string,
  kind: t.optional(t.oneOf('script', 'async', 'function', 'module')),
  isSnippet: t.optional(t.boolean),
  lineOffset: t.optional(t.int32),
  columnOffset: t.optional(t.int32),
  tag: t.optional(t.string),
  /** Whether the source is likely to come again in a later run. */
  isFile: t.optional(t.boolean),
});

const atoms = t.array(t.int32);
const request = t.record({ specifier: t.string, attributes: t.guest, names: t.array(t.string), usesAll: t.boolean });

type CompileOptions = Parameters<Env['engine']['compiler']['compile']>[1];

const filesSeen = () => new Set<string>();

function compileFile(env: Env, source: GuestValue, options: CompileOptions): GuestValue {
  const { compiler } = env.engine;
  const name = `${options.kind} ${options.filename}`;
  // Code from the cache is never freed, so a file that is loaded again and again comes from there only once.
  // A debugger hears only of what is compiled, and writes traps into it.
  if (env.compileCache === undefined || env.engine.debugger !== undefined || env.state(filesSeen).has(name))
    return compiler.compile(source, options);
  env.state(filesSeen).add(name);
  const entry = env.compileCache.entryFor('engine', compiler.viewText(source), options);
  const stored = entry?.read();
  if (stored !== undefined) return compiler.readBeside(source, stored);
  const code = compiler.compile(source, options);
  entry?.write(compiler.writeBeside(source, code));
  return code;
}

/** Compiled code is an opaque value that `lib` must never hand to a script. See `runtime/engine/scripts.ts`. */
export const compiler = {
  compile: op.guest([t.guest, compileOptions, t.optional(t.guest)], t.guest, (env, source, given, realm) => {
    const options = Object.assign(given, { keepsTopLevel: true });
    return given.isFile ? compileFile(env, source, options) : env.engine.compiler.compile(source, options, realm);
  }),
  /** The same for what an embedder passes. Reading a record would take as long as compiling a short script does. */
  compileSnippet: op.guest(
    [t.guest, t.string, t.boolean, t.boolean],
    t.guest,
    ({ engine }, source, filename, isAsync, isSnippet) =>
      engine.compiler.compile(source, { filename, kind: isAsync ? 'async' : 'script', isSnippet, keepsTopLevel: true }),
  ),
  redeclare: op.guest([t.guest, atoms, atoms], atoms, ({ engine }, code, finished, inUse) =>
    engine.compiler.redeclare(code, finished, inUse),
  ),
  keepPrivate: op.guest([t.guest], t.void, ({ engine }, script) => engine.compiler.keepPrivate(script)),
  cacheDirectory: op.reads([], t.optional(t.string), (env) => env.compileCache?.directory),
  evaluate: op.guest([t.guest, t.optional(t.guest), t.optional(t.guest)], t.guest, (env, code, realm, receiver) =>
    env.engine.compiler.evaluate(code, realm, receiver),
  ),
  newRealm: op.guest([], t.guest, ({ engine, world }) =>
    engine.compiler.newRealm(world.randomWord(), world.randomWord()),
  ),
  undeclareGlobals: op.guest(
    [t.guest],
    t.record({ variables: t.array(t.string), functions: t.array(t.string) }),
    (env, script) => env.engine.compiler.undeclareGlobals(script),
  ),
  isReadingVariable: op.guest([t.guest, t.string], t.boolean, (env, trap, name) =>
    env.engine.compiler.isReadingVariable(trap, name),
  ),
  withOwnJobs: op.guest([t.guest], t.guest, ({ engine }, work) =>
    engine.compiler.withOwnJobs(() => engine.call(work, [])),
  ),

  moduleRequests: op.guest([t.guest], t.array(request), (env, module) => env.engine.compiler.moduleRequests(module)),
  linkModule: op.guest([t.guest, t.uint32, t.guest], t.void, (env, module, index, dependency) =>
    env.engine.compiler.linkModule(module, index, dependency),
  ),
  moduleState: op.guest([t.guest], t.record({ status: t.string, hasTopLevelAwait: t.boolean }), (env, module) =>
    env.engine.compiler.moduleState(module),
  ),
  takeStalledAwaits: op.guest(
    [],
    t.array(t.record({ file: t.string, line: t.uint32, column: t.uint32, before: t.string, after: t.string })),
    (env) => env.engine.compiler.takeStalledAwaits(),
  ),
  moduleImports: op.guest(
    [t.guest],
    t.array(t.record({ request: t.int32, name: t.string, local: t.string })),
    (env, module) => env.engine.compiler.moduleImports(module),
  ),
  moduleVariables: op.guest([t.guest], t.array(t.record({ name: t.string, value: t.guest })), (env, module) =>
    env.engine.compiler.moduleVariables(module),
  ),
  moduleResult: op.guest([t.guest], t.guest, (env, module) => env.engine.compiler.moduleResult(module)),
  moduleNamespace: op.guest([t.guest], t.guest, (env, module) => env.engine.compiler.moduleNamespace(module)),
  forgetModule: op.guest([t.guest], t.void, (env, module) => env.engine.compiler.forgetModule(module)),
  setImportMeta: op.guest([t.guest, t.guest], t.void, (env, module, meta) =>
    env.engine.compiler.setImportMeta(module, meta),
  ),
};
