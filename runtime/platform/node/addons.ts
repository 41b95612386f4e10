/** Native addons, loaded into the host's own process. */
import { builtin } from './builtin.ts';

/** Returns the addon's exports. */
export function openAddon(hostPath: string, flags: number | undefined): unknown {
  const module = { exports: {} };
  if (flags === undefined) process.dlopen(module, hostPath);
  else process.dlopen(module, hostPath, flags);
  return module.exports;
}

export const isExternal = (value: unknown): boolean => builtin('util').types.isExternal(value);

/** Node reports the end of native work on a later turn, but does not wake its loop to do so. */
const WAKE_MS = 20;

/** Follows the background work that addons start, which the host's loop knows of and the guest's does not. */
export class NativeWork {
  readonly #pending = new Set<number>();
  readonly #onChange: (isPending: boolean) => void;
  readonly #hook = builtin('async_hooks').createHook({
    init: (id, type) => {
      if (this.#isFollowing && type !== 'PROMISE') this.#pending.add(id);
    },
    destroy: (id) => {
      if (this.#pending.delete(id)) this.#update();
    },
  });
  #isFollowing = false;
  #waker: NodeJS.Timeout | undefined;

  constructor(onChange: (isPending: boolean) => void) {
    this.#onChange = onChange;
  }

  /** Runs `code`, which is an addon's if `isNative`, and otherwise something that an addon has called. */
  run<T>(isNative: boolean, code: () => T): T {
    const outer = this.#isFollowing;
    this.#isFollowing = isNative;
    if (isNative) this.#hook.enable();
    try {
      return code();
    } finally {
      this.#isFollowing = outer;
      this.#update();
    }
  }

  /** Also called when the host's loop runs dry: what is left then is what an addon has unreferenced. */
  readonly close = (): void => {
    this.#pending.clear();
    this.#update();
  };

  #update(): void {
    const isPending = this.#pending.size > 0;
    if (this.#isFollowing) this.#hook.enable();
    else if (!isPending) this.#hook.disable();
    if (isPending === (this.#waker !== undefined)) return;
    clearInterval(this.#waker);
    process[isPending ? 'on' : 'off']('beforeExit', this.close);
    this.#waker = isPending ? setInterval(() => {}, WAKE_MS).unref() : undefined;
    this.#onChange(isPending);
  }
}

export const followNativeWork = (onChange: (isPending: boolean) => void): NativeWork => new NativeWork(onChange);
