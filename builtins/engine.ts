import { t } from '../runtime/core/codecs.ts';
import { MB } from '../runtime/core/limits.ts';
import { HOOKS, MAX_BYTES } from '../runtime/engine/engine.ts';
import { callAt } from '../runtime/wording/expressions.ts';
import { runtimeMessage } from '../runtime/wording/runtime.ts';
import { syntaxMessage } from '../runtime/wording/syntax.ts';
import { type Env, op } from './env.ts';

const LONGEST_ENGINE_MESSAGE = 256;
const MAX_FRAMES = 1000;
const FRAMES_OF_CALL = 10;

const textOf = (frames: ReturnType<Env['engine']['reflection']['frames']>): string =>
  frames
    .map((frame) =>
      [
        frame.typeName,
        frame.functionName,
        frame.file,
        frame.line,
        frame.column,
        frame.isConstructor ? 'new' : frame.isAwaiting && 'async',
        frame.promiseIndex,
      ].join('\x02'),
    )
    .join('\x03');

/** What `lib` needs from the engine that the language does not offer. */
export const engine = {
  setHook: op.guest([t.oneOf(...HOOKS), t.guest], t.void, (env, hook, callee) => env.engine.setHook(hook, callee)),
  runJobs: op.guest([], t.void, (env) => env.engine.runJobs()),
  collectGarbage: op.guest([], t.void, (env) => env.engine.collectGarbage()),
  heapUsage: op.reads([], t.record({ used: t.number, reserved: t.number }), ({ engine }) => ({
    used: engine.usedBytes,
    reserved: engine.reservedBytes,
  })),
  /** For `lib`'s own use. A durable sandbox records `heapUsage`. */
  usedBytes: op.guest([], t.number, ({ engine }) => engine.usedBytes),
  heapLimit: op.reads([], t.number, ({ budget }) => Math.min(budget.limits.memoryMb * MB, MAX_BYTES)),
  /** Calls `callback`, and throws a coded error if the time runs out or, with `breaksOnCtrlC`, that is pressed. */
  runInterruptibly: op.reads(
    [t.guest, t.number, t.boolean],
    t.guest,
    ({ engine, ctrlC }, callback, timeoutMs, breaksOnCtrlC) =>
      engine.interrupts.run(timeoutMs, breaksOnCtrlC ? ctrlC?.wasPressed : undefined, () => engine.call(callback, [])),
  ),
  privateKeys: op.guest([], t.array(t.guest), (env) => env.engine.reflection.privateKeys()),

  classNames: op.guest([], t.data<readonly string[]>(), (env) => env.engine.reflection.classNames),
  classOf: op.guest([t.guest], t.uint32, (env, value) => env.engine.reflection.classOf(value)),
  isClass: op.guest([t.guest], t.boolean, (env, value) => env.engine.reflection.isClass(value)),
  tracksLength: op.guest([t.guest], t.boolean, (env, view) => env.engine.reflection.tracksLength(view)),
  namedPropertyCount: op.guest([t.guest], t.uint32, (env, value) => env.engine.reflection.namedPropertyCount(value)),
  promiseDetails: op.guest(
    [t.guest],
    t.record({ state: t.oneOf('pending', 'fulfilled', 'rejected'), result: t.guest }),
    (env, promise) => env.engine.reflection.promiseDetails(promise),
  ),
  proxyDetails: op.guest([t.guest], t.data<{ target: any; handler: any }>(), (env, proxy) =>
    env.engine.reflection.proxyDetails(proxy),
  ),
  previewEntries: op.guest(
    [t.guest, t.uint32],
    t.record({ kind: t.string, entries: t.array(t.guest) }),
    (env, value, limit) => env.engine.reflection.previewEntries(value, Math.min(limit, 10_000)),
  ),

  /** The call of `callee` as the program wrote it. */
  callText: op.guest([t.guest], t.string, (env, callee) => callAt(env.engine.reflection.excerpt(callee))),
  /** V8's message for an error that the engine has just given to `hook`, if it is known. */
  reword: op.guest(
    [t.guest, t.string, t.string, t.int32, t.int32, t.optional(t.string)],
    t.optional(t.string),
    (env, hook, name, message, line, column, source) => {
      if (message.length > LONGEST_ENGINE_MESSAGE) return undefined;
      if (name === 'URIError') return 'URI malformed';
      const failure = env.engine.reflection.failure(hook);
      return name === 'SyntaxError'
        ? syntaxMessage(message, failure, { line, column, source })
        : runtimeMessage(message, failure);
    },
  ),
  holdsPromise: op.guest([t.guest], t.boolean, (env, value) => env.engine.reflection.holdsPromise(value)),
  /** Where the program last threw this value, as `file:line:column`. For an error, where it first met it. */
  placeOfThrow: op.guest([t.guest], t.optional(t.string), (env, value) => {
    const place = env.engine.reflection.placeOfThrow(value);
    return place && `${place.file}:${place.line}:${place.column}`;
  }),
  /** An argument of the built-in whose error the engine has just given to `hook`. */
  failedArgument: op.guest([t.guest, t.uint32], t.guest, (env, hook, index) =>
    env.engine.reflection.failure(hook).guestArgument(index),
  ),
  /** One string, because most stacks are never read. `lib/internal/call_site.js` takes it apart. */
  captureFrames: op.guest([t.uint32, t.guest, t.guest], t.string, (env, limit, above, building) =>
    textOf(env.engine.reflection.frames(Math.min(limit, MAX_FRAMES), above, building, () => env.budget.checkTime())),
  ),
  /** The same for a call of the host that has failed later. See `runtime/engine/waits.ts`. */
  framesOfCall: op.guest([t.guest, t.int32, t.guest], t.string, ({ engine }, callee, offset, resolve) =>
    textOf(engine.reflection.framesOfCall(callee, offset, resolve, FRAMES_OF_CALL)),
  ),
};
