/** minirt and its peers behind one interface, each used the way its documentation advises. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { DIST } from '../paths.ts';
import { loadPeer, peerFile } from './peers/load.ts';

type Increment = (n: number) => number;

export interface Session {
  evaluate(code: string): unknown;
  /** Calls the guest's global function `name` with a copy of `data`, and returns a copy of the result. */
  exchange(name: string, data: unknown): unknown;
}

export interface Runtime {
  /** Starts a sandbox, evaluates an expression and disposes of the sandbox. */
  fresh?(code: string): unknown;
  /** Returns a `fresh` whose sandboxes start from the state that `setUp` leaves. */
  snapshot?(setUp: string): Promise<(code: string) => unknown>;
  /** A lasting sandbox with `increment` as a global host function. Only minirt has `limits` to lift. */
  open?(increment: Increment, limits?: Record<string, number>): Promise<Session>;
  /** Runs the body of an async function, off the host's thread, with `tools.increment` as an async host function. */
  runAwaiting?(body: string, increment: (n: number) => Promise<number>): Promise<unknown>;
}

export const loadMinirt = (): Promise<typeof import('../../runtime/index.ts')> =>
  import(pathToFileURL(join(DIST, 'index.js')).href);

async function minirt(thread: 'worker' | 'inline'): Promise<Runtime> {
  const { run, createSandbox } = await loadMinirt();
  return {
    fresh: async (code) => (await run(code, { thread })).value,
    async snapshot(setUp) {
      const box = await createSandbox({ thread });
      await box.eval(setUp);
      const snapshot = await box.snapshot();
      await box.dispose();
      return async (code) => (await run(code, { thread, snapshot })).value;
    },
    async open(increment, limits) {
      const box = await createSandbox({ thread, limits, globals: { increment } });
      return {
        evaluate: (code) => box.eval(code),
        exchange: async (name, data) => (await box.eval<(data: unknown) => unknown>(name))(data),
      };
    },
    runAwaiting: async (body, increment) => (await run(body, { thread, globals: { tools: { increment } } })).value,
  };
}

async function stock(): Promise<Runtime> {
  const quickJs = await (await loadPeer('quickjs-emscripten')).getQuickJS();
  return {
    fresh: (code) => quickJs.evalCode(code),
    async open(increment) {
      const vm = quickJs.newContext();
      const callable = vm.newFunction('increment', (n: unknown) => vm.newNumber(increment(vm.getNumber(n))));
      callable.consume((handle: unknown) => vm.setProp(vm.global, 'increment', handle));
      const evaluate = (code: string) => vm.unwrapResult(vm.evalCode(code)).consume(vm.dump);
      return {
        evaluate,
        exchange: (name, data) => evaluate(`${name}(JSON.parse(${JSON.stringify(JSON.stringify(data))}))`),
      };
    },
  };
}

async function wasi(): Promise<Runtime> {
  const { QuickJS } = await loadPeer('quickjs-wasi');
  const wasm = new WebAssembly.Module(readFileSync(peerFile('quickjs-wasi/quickjs.wasm')));
  const copyOut = (vm: any, handle: any) => handle.consume((value: unknown) => vm.dump(value));
  const useOnce = (vm: any, code: string) => {
    const value = copyOut(vm, vm.evalCode(code));
    vm.dispose();
    return value;
  };
  return {
    fresh: async (code) => useOnce(await QuickJS.create({ wasm }), code),
    async snapshot(setUp) {
      const vm = await QuickJS.create({ wasm });
      vm.evalCode(setUp).dispose();
      const snapshot = vm.snapshot();
      return async (code) => useOnce(await QuickJS.restore(snapshot, { wasm }), code);
    },
    async open(increment) {
      const vm = await QuickJS.create({ wasm });
      vm.setProp(
        vm.global,
        'increment',
        vm.newFunction('increment', (n: any) => vm.newNumber(increment(n.toNumber()))),
      );
      return {
        evaluate: (code) => copyOut(vm, vm.evalCode(code)),
        exchange: (name, data) =>
          vm
            .hostToHandle(data)
            .consume((argument: unknown) => copyOut(vm, vm.callFunction(vm.evalCode(name), vm.undefined, argument))),
      };
    },
  };
}

async function isolatedVm(): Promise<Runtime> {
  const { Isolate } = (await loadPeer('isolated-vm')).default;
  const useOnce = (code: string, prepare?: (isolate: any, context: any) => void) => {
    const isolate = new Isolate({ memoryLimit: 128 });
    const context = isolate.createContextSync();
    prepare?.(isolate, context);
    const value = context.evalSync(code);
    isolate.dispose();
    return value;
  };
  return {
    fresh: useOnce,
    // Its documentation warns against its snapshots, which leaves V8's code cache.
    async snapshot(setUp) {
      const { cachedData } = new Isolate().compileScriptSync(setUp, { produceCachedData: true });
      return (code) =>
        useOnce(code, (isolate, context) => isolate.compileScriptSync(setUp, { cachedData }).runSync(context));
    },
    async open(increment) {
      const context = new Isolate({ memoryLimit: 128 }).createContextSync();
      context.global.setSync('increment', increment);
      const copying = { arguments: { copy: true }, result: { copy: true } };
      return {
        evaluate: (code) => context.evalSync(code),
        exchange: (name, data) => context.evalClosureSync(`return ${name}($0)`, [data], copying),
      };
    },
  };
}

async function runPackage(): Promise<Runtime> {
  const { run } = await loadPeer('run');
  const limits = { maxBridgeRequests: 100_000 };
  return {
    fresh: async (code) => (await run({ source: `return ${code}` })).value,
    runAwaiting: async (source, increment) =>
      (await run({ source, limits, hostFunctions: { tools: { increment } } })).value,
  };
}

async function sebastianwessel(): Promise<Runtime> {
  const variant = (await loadPeer('@jitl/quickjs-ng-wasmfile-release-sync')).default;
  const { runSandboxed } = await (await loadPeer('@sebastianwessel/quickjs')).loadQuickJs(variant);
  return {
    fresh: async (code) => (await runSandboxed(({ evalCode }: any) => evalCode(`export default ${code}`))).data,
  };
}

async function node(): Promise<Runtime> {
  return {
    async open(increment) {
      const global = Object.assign(globalThis, { increment }) as any;
      return { evaluate: (code) => runInThisContext(code), exchange: (name, data) => global[name](data) };
    },
  };
}

export const RUNTIMES = {
  minirt: () => minirt('worker'),
  'minirt inline': () => minirt('inline'),
  'quickjs-emscripten': stock,
  'quickjs-wasi': wasi,
  'isolated-vm': isolatedVm,
  run: runPackage,
  '@sebastianwessel/quickjs': sebastianwessel,
  node,
} satisfies Record<string, () => Promise<Runtime>>;

export type RuntimeName = keyof typeof RUNTIMES;
