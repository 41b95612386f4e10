import { bindings, ops } from '../../builtins/registry.ts';
import { DEFAULT_LIMITS } from '../../runtime/core/limits.ts';
import { Guest } from '../../runtime/guest/guest.ts';
import { NO_GRANTS } from '../../runtime/policy/grants.ts';
import { SandboxStdio } from '../../runtime/sandbox/stdio.ts';
import { library, restoredEngine } from './engines.js';

/** A guest below the public API, whose code is handed `internalBinding` as a hostile `lib` would have it. */
export function openGuest(limits = {}, engine = restoredEngine()) {
  const env = new Guest(engine, {
    library,
    launch: { argv: ['minirt'], execArgv: [], env: {}, cwd: '/app', timeZone: 'UTC', flags: {} },
    grants: NO_GRANTS,
    limits: { ...DEFAULT_LIMITS, ...limits },
    stdio: new SandboxStdio('', () => undefined),
    stackBytes: 128 * 1024,
    onIdle() {},
    onEnd() {},
  });
  /** Calls `guestFunction(internalBinding, ...args)` in the guest. Undefined if the guest ends. */
  const call = (guestFunction, ...args) =>
    env.runTurn(() =>
      engine.scope(() => {
        const callee = engine.compiler.evaluate(engine.compiler.compile(`(${guestFunction})`, { filename: 'test' }));
        const openBinding = engine.newFunction(ops.indexOf(bindings.loader.openBinding));
        return engine.read(engine.call(callee, [openBinding, ...args], 'value'), 'value');
      }),
    );
  return { engine, env, call };
}
