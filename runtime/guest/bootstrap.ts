import { bindings, ops } from '../../builtins/registry.ts';
import { KEY_PREFIX, Library } from '../code/library.ts';
import { NO_LIMITS } from '../core/limits.ts';
import { type Tracer, traced } from '../core/trace.ts';
import type { World } from '../core/world.ts';
import { Engine } from '../engine/engine.ts';
import { NO_GRANTS } from '../policy/grants.ts';
import { Guest } from './guest.ts';

const BOOT_STACK_BYTES = 128 * 1024;

/** Fails on every use, so that no fact about one start, or about the build machine, can get into a heap image. */
function forbidden<T extends object>(name: string): T {
  return new Proxy({} as T, {
    get(_, key) {
      throw new Error(`The bootstrap must not use ${name}.${String(key)}`);
    },
  });
}

/** The engine reads the clock as it makes a context, and the loop as it is made. */
const STILL_WORLD: World = Object.setPrototypeOf({ now: () => 0, steadyTime: () => 0 }, forbidden('world'));

/** A guest with nothing of the outside world in it. Whatever goes wrong in it is thrown. */
function bootGuest(engine: Engine, library: Library, tracer?: Tracer): Guest {
  return new Guest(engine, {
    library,
    tracer,
    launch: Object.setPrototypeOf({ flags: { jitless: true } }, forbidden('launch')),
    stdio: forbidden('stdio'),
    grants: NO_GRANTS,
    limits: NO_LIMITS,
    stackBytes: BOOT_STACK_BYTES,
    world: STILL_WORLD,
    onEnd(reason) {
      throw reason;
    },
  });
}

/** Takes a new engine to where the heap image is made: the end of `node.js`. */
export function bootstrap(engine: Engine, library: Library, tracer?: Tracer): void {
  const step = <T>(name: string, work: () => T) => traced(tracer, 'boot', name, work);
  step('create the context and the Environment', () =>
    engine.boot(library.manifest.keys, 'private', () => bootGuest(engine, library, tracer)),
  );
  const { compiler } = engine;
  const load = (id: string) => compiler.evaluate(compiler.readBytecode(library.bytecode(id) as Uint8Array));
  engine.scope(() => {
    const openBinding = engine.newFunction(ops.indexOf(bindings.loader.openBinding));
    const protect = step('run primordials.js', () =>
      engine.call(load('internal/bootstrap/primordials'), [openBinding]),
    );
    const require = step('run loaders.js', () =>
      engine.call(load('internal/bootstrap/loaders'), [openBinding, protect]),
    );
    step('run node.js', () => engine.call(require, ['internal/bootstrap/node']));
  });
  step('collect garbage', () => engine.collectGarbage());
}

/** The heap as it is after `node.js`. */
export function heapImage(module: WebAssembly.Module, library: Library): Uint8Array {
  const engine = new Engine(module);
  bootstrap(engine, library);
  return engine.save();
}

/** An engine in which the private `keys` are plain names, so that source can spell them. */
export function newCompilingEngine(module: WebAssembly.Module, keys: string[]): Engine {
  const engine = new Engine(module);
  const names = keys.map((key) => KEY_PREFIX + key);
  engine.boot(names, 'string', () => bootGuest(engine, new Library(() => new Uint8Array())));
  return engine;
}

/** `text` is a module as js2c has hardened and wrapped it. */
export function compileLibraryModule(engine: Engine, id: string, text: string): Uint8Array {
  const { compiler } = engine;
  const options = { filename: `node:${id}`, dropSource: true };
  return engine.scope(() => compiler.writeBytecode(compiler.compile(text, options)));
}
