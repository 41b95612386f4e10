import type { WasmExports } from './interface.ts';
import { INITIAL_PAGES, MAX_BYTES, PAGE } from './pages.ts';

/** Has the host compile the interpreter and little else, by entering it in an instance where it must fail at once. */
export function enterInterpreter(module: WebAssembly.Module): void {
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAX_BYTES / PAGE });
  const leave = () => {
    throw new WebAssembly.RuntimeError('A blank instance has no host');
  };
  const imports = WebAssembly.Module.imports(module).map(({ name, kind }) => [
    name,
    kind === 'memory' ? memory : leave,
  ]);
  const wasm = new WebAssembly.Instance(module, { host: Object.fromEntries(imports), Math: Math as never })
    .exports as unknown as WasmExports;
  try {
    wasm.call(0, 0, 0, 0);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
  }
}
