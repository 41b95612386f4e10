/**
 * Keeps the engine's optimised machine code between runs, so that a program starts at full speed with nothing to compile.
 * Node has no API for V8's wasm serializer, so this calls it as an intrinsic. From Node 25 on that is gone too, and the
 * engine is compiled each time.
 */
import { join } from 'node:path';
import { builtin } from '#platform/builtin';
import { INTRINSICS_FLAG, IS_NODE } from '#platform/host-flags';
import { InstalledCache } from './installed-cache.ts';

const COMPILE_TIMEOUT_MS = 20_000;

/** Undefined where this V8 has none of that name. */
function intrinsic<F>(name: string, parameters: string): F | undefined {
  if (!IS_NODE) return undefined;
  const isAllowed = process.execArgv.includes(INTRINSICS_FLAG);
  if (!isAllowed) builtin('v8').setFlagsFromString(INTRINSICS_FLAG);
  try {
    return new Function(parameters, `return %${name}(${parameters})`) as F;
  } catch {
    return undefined;
  } finally {
    if (!isAllowed) builtin('v8').setFlagsFromString(INTRINSICS_FLAG.replace('--', '--no-'));
  }
}

/** Gives undefined for code that was made for another processor. */
type Deserialize = (code: ArrayBufferLike, wasm: Uint8Array) => WebAssembly.Module | undefined;

/** Making one may change V8's flags for a moment, so it must come before any worker starts. */
export class MachineCode {
  readonly #entry = new InstalledCache('engine.wasm');
  readonly #deserialize = intrinsic<Deserialize>('DeserializeWasmModule', 'code, wasm');
  #isMissing = false;

  load(wasm: Uint8Array): WebAssembly.Module | undefined {
    if (this.#deserialize === undefined) return undefined;
    const code = this.#entry.read();
    this.#isMissing = code === undefined;
    return code?.length ? this.#deserialize(code.buffer, wasm) : undefined;
  }

  /** In another process, because V8 would hand this one the quick compile that it already has. */
  makeIfMissing(): void {
    if (!this.#isMissing || !this.#entry.isAvailable) return;
    const args = [...process.execArgv, join(__dirname, 'cli-optimise.cjs')];
    const options = { cwd: __dirname, stdio: 'ignore', timeout: COMPILE_TIMEOUT_MS } as const;
    const { pid, signal } = builtin('child_process').spawnSync(process.execPath, args, options);
    if (pid === 0 || signal === 'SIGINT') return;
    // An empty entry says that this Node cannot make one, or every run would try again.
    if (this.#entry.read() === undefined) this.#entry.write(() => new Uint8Array());
  }

  /** What that other process does. */
  make(wasm: Uint8Array<ArrayBuffer>): void {
    const { setFlagsFromString } = builtin('v8');
    const serialize = intrinsic<(module: WebAssembly.Module) => ArrayBuffer>('SerializeWasmModule', 'module');
    if (serialize === undefined) return;
    setFlagsFromString('--no-liftoff --no-wasm-lazy-compilation');
    const module = new WebAssembly.Module(wasm);
    // The code is valid only under the flags that it is serialized with. The first of those switched off the last two.
    setFlagsFromString('--liftoff --wasm-lazy-compilation --wasm-tier-up --wasm-dynamic-tiering');
    this.#entry.write(() => new Uint8Array(serialize(module)));
  }
}
