/** A guest below the public API, with the host's side of each op in view. Its calls are those of a hostile `lib`. */
import { homedir, hostname } from 'node:os';
import { ops } from '../../builtins/registry.ts';
import { asHalt, errorData } from '../../runtime/core/errors.ts';
import { DEFAULT_LIMITS } from '../../runtime/core/limits.ts';
import { Guest } from '../../runtime/guest/guest.ts';
import { NO_GRANTS } from '../../runtime/policy/grants.ts';

/** `lib` never gets this far with the numbers of its own requests. */
const OUR_REQUEST = 2 ** 30;
export const EXPECTED_ENDINGS = /^ERR_MINIRT_(EXIT|DISPOSED|(TIME|MEMORY|OUTPUT|STACK)_LIMIT)$/;

/** Runs in the guest. `{ $guest: n }` stands for an odd value, or for the result of an earlier call. */
function makeCaller() {
  const cycle = { list: [] };
  cycle.list.push(cycle);
  const fail = () => {
    throw new Error('odd');
  };
  const detached = new Uint8Array(8);
  detached.buffer.transfer();
  const { proxy: revoked, revoke } = Proxy.revocable({}, {});
  revoke();
  const odd = [() => {}, fail, class {}, Symbol('s'), new Proxy({}, { ownKeys: fail }), revoked, Promise.resolve()];
  odd.push(new Map([[1, 2]]).keys(), new WeakSet([cycle]), cycle, detached, new Error('e'), globalThis, 'text', 1);
  const results = [];
  return (op, request, ...args) => {
    const pool = [...odd, ...results];
    const real = args.map((arg) => (Object.hasOwn(Object(arg), '$guest') ? pool[arg.$guest % pool.length] : arg));
    try {
      const result = Reflect.apply(op, request, real);
      if (typeof result !== 'undefined') results[results.length % 32] = result;
    } catch {}
  };
}

export class WatchedGuest extends Guest {
  /** What the host must never tell. */
  secrets = [process.cwd(), process.execPath];
  /** Hears of each result and each error. */
  onAnswer = () => {};
  /** Hears of each call that `lib` makes, before and after. */
  onCall = () => {};
  #find;
  #caller;
  #isCalling = false;
  #succeeded = false;

  constructor(engine, library, { script = 'none.js', limits, find, ...options }) {
    const silent = () => {};
    super(engine, {
      library,
      launch: { argv: ['minirt', script], execArgv: [], env: {}, cwd: '/app', timeZone: 'UTC', flags: {} },
      grants: NO_GRANTS,
      limits: { ...DEFAULT_LIMITS, timeMs: 1000, memoryMb: 48, writeMb: 8, handles: 64, ...limits },
      stdio: { isReal: false, write: silent, read: () => 0 },
      stackBytes: 128 * 1024,
      onEnd: silent,
      ...options,
    });
    this.#find = find;
    // Outside any scope, so that its slot is never given back.
    this.#caller = engine.compiler.evaluate(engine.compiler.compile(`(${makeCaller})()`, { filename: 'fuzz' }));
  }

  functionOf(op) {
    return this.engine.newFunction(ops.indexOf(op));
  }

  /** Returns whether the op took the call without an error. */
  callOp(op, args, isAsync) {
    this.#isCalling = true;
    this.#succeeded = false;
    try {
      this.engine.scope(() => {
        this.engine.call(this.#caller, [this.functionOf(op), isAsync ? OUR_REQUEST : undefined, ...args], 'value');
      });
    } catch (error) {
      if (asHalt(error)) throw error;
    }
    this.#isCalling = false;
    return this.#succeeded;
  }

  invoke(op, args, request) {
    const isOwn = this.#isCalling;
    if (!isOwn) this.onCall(op, args, request, 'before');
    let result;
    try {
      result = super.invoke(op, args, request);
    } catch (error) {
      if (!asHalt(error)) this.#hear(op.name, errorData(error));
      throw error;
    }
    this.#hear(op.name, result);
    this.#succeeded = true;
    // A result that points into guest memory would not outlast other calls.
    if (!isOwn && typeof result !== 'object') this.onCall(op, args, request, 'after');
    return result;
  }

  deliver(completion) {
    const [kind, args, heldBytes] = completion;
    this.#hear(kind, args);
    if (kind === 'complete' && args[0] === OUR_REQUEST) this.budget.refund(heldBytes);
    else super.deliver(completion);
  }

  /** Judged here and now, because a guest that a limit ends can report nothing. */
  #hear(source, answer) {
    const check = (value, depth) => {
      const isText = typeof value === 'string';
      if (isText || value instanceof Uint8Array) {
        const text = isText ? value : Buffer.from(value.subarray(0, 4096)).toString('latin1');
        const isFact = isText && (text === homedir() || (text === hostname() && text !== 'localhost'));
        if (isFact || this.secrets.some((secret) => text.includes(secret))) this.#find(`${source} revealed ${text}`);
      } else if (typeof value === 'object' && value !== null && depth < 4 && !ArrayBuffer.isView(value)) {
        for (const part of Object.values(value).slice(0, 100)) check(part, depth + 1);
      }
    };
    check(answer, 0);
    this.onAnswer(answer);
  }

  /** A hostile `lib` may break itself, which ends that guest alone. A fault in the host's own code is a finding. */
  judgeEnding(endings) {
    const { code, cause } = this.ending;
    const name = code.replace('ERR_MINIRT_', '');
    endings[name] = (endings[name] ?? 0) + 1;
    if (!EXPECTED_ENDINGS.test(code) && cause !== undefined && !/takeException/.test(cause.stack)) {
      this.#find(`the host's code failed: ${cause.stack}`);
    }
  }
}
