/** What `lib/internal/inspector` needs of the engine and of the machine. */
import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import type { Debugger } from '../runtime/engine/engine.ts';
import type { InspectorPort, Mail } from '../runtime/platform/inspector-port.ts';
import { openInspectorPort } from '../runtime/platform/machine.ts';
import { loadChunk } from '../runtime/platform/native.ts';
import { requireGrant } from '../runtime/policy/grants.ts';
import type { Counted } from '../runtime/syntax/counters.ts';
import { type Env, op } from './env.ts';
import { limitsOf } from './syntax.ts';

type Stack = Debugger['stack'];
type Location = NonNullable<ReturnType<Stack['locationOfFunction']>>;

type CpuProfile = ReturnType<ReturnType<Env['startProfile']>['stop']>;

const SHORTEST_INTERVAL_MS = 0.05;
/** How long a wait for a client may go without a look at the limits. */
const WAIT_MS = 100;

class Port implements Resource {
  readonly port: InspectorPort;

  constructor(port: InspectorPort) {
    this.port = port;
  }

  close(): void {
    this.port.close();
  }
}

class Recording implements Resource {
  readonly #recording: ReturnType<Env['startProfile']>;
  #profile: CpuProfile | undefined;

  constructor(env: Env, intervalMs: number) {
    this.#recording = env.startProfile(intervalMs);
  }

  close(): CpuProfile {
    this.#profile ??= this.#recording.stop();
    return this.#profile;
  }
}

const portIds = () => ({ latest: 0 });
const portOf = (env: Env) => env.resources.find(env.state(portIds).latest, Port)?.port;

function attached({ engine }: Env): Debugger {
  if (engine.debugger === undefined) throw codedError(Error, 'ERR_INSPECTOR_NOT_ACTIVE', 'Inspector is not active');
  return engine.debugger;
}

/** A sandbox may look at itself. Under `--permission` even that needs the grant, as in Node. */
function requireSessionGrant({ grants }: Env, resource: string): void {
  if (grants.grantedBy === 'flags') requireGrant(grants, 'Inspector', resource);
}

export const inspector = {
  checkGrant: op.reads([t.string], t.void, requireSessionGrant),

  /** A resource, because traps mean nothing in a snapshot or on another thread. */
  attach: op.acts([], t.uint32, (env) => {
    requireSessionGrant(env, 'Debugger');
    const { engine, budget } = env;
    if (engine.debugger !== undefined) throw codedError(Error, 'ERR_INVALID_STATE', 'A debugger is attached');
    const close = engine.attachDebugger({
      outline: (text) => loadChunk('typescript').outline(text, limitsOf(env)),
      charge: (bytes) => budget.charge(bytes),
      hasMail: () => portOf(env)?.hasMail === true,
    });
    return env.resources.add({ close });
  }),
  findScripts: op.guest([], t.void, (env) => attached(env).findScripts()),
  configure: op.guest([t.boolean, t.oneOf('none', 'caught', 'uncaught', 'all')], t.void, (env, isEnabled, exceptions) =>
    attached(env).configure(isEnabled, exceptions),
  ),
  /** Replaces a script's breakpoints, which are lines and columns, and says whether steps pass it by. */
  configureScript: op.guest([t.uint32, t.array(t.array(t.int32)), t.boolean], t.void, (env, id, places, isIgnored) =>
    attached(env).configureScript(id, places, isIgnored),
  ),
  /** Up to `limit` places for a breakpoint, from a line and column on. */
  stopsFrom: op.guest(
    [t.uint32, t.int32, t.int32, t.uint32],
    t.data<(Location & { type?: string })[]>(),
    (env, id, ...rest) =>
      attached(env)
        .script(id)
        .stopsFrom(...rest),
  ),
  pause: op.guest([], t.void, (env) => attached(env).pause()),
  noteRejection: op.guest([t.guest], t.void, (env, reason) => attached(env).onRejection(reason)),

  frames: op.guest([t.uint32, t.boolean], t.data<ReturnType<Stack['describe']>>(), (env, limit, isDetailed) =>
    attached(env).stack.describe(limit, isDetailed),
  ),
  readScope: op.guest(
    [t.uint32, t.uint32, t.optional(t.string)],
    t.data<ReturnType<Stack['readScope']>>(),
    (env, ...place) => attached(env).stack.readScope(...place),
  ),
  writeVariable: op.guest([t.uint32, t.uint32, t.string, t.guest], t.boolean, (env, ...variable) =>
    attached(env).stack.write(...variable),
  ),
  locationOfFunction: op.guest([t.guest], t.data<Location | undefined>(), ({ engine }, value) =>
    engine.debugger?.stack.locationOfFunction(value),
  ),
  privateFields: op.guest(
    [t.guest],
    t.array(t.record({ name: t.string, key: t.guest })),
    ({ engine }, value) => engine.debugger?.privateFields(value) ?? [],
  ),

  addCounters: op.pure([t.string, t.boolean], t.data<Counted | undefined>(), (env, text, isOneFunction) =>
    loadChunk('typescript').addCounters(text, isOneFunction, limitsOf(env)),
  ),
  hideCounters: op.guest([t.guest, t.guest], t.void, ({ engine }, code, counts) => engine.hideCounters(code, counts)),

  startProfile: op.reads([t.uint32], t.uint32, (env, microseconds) => {
    requireSessionGrant(env, 'Profiler');
    return env.resources.addHandle(() => new Recording(env, Math.max(microseconds / 1000, SHORTEST_INTERVAL_MS)));
  }),
  stopProfile: op.reads([t.uint32], t.data<CpuProfile>(), ({ resources }, id) => {
    const recording = resources.get(id, Recording);
    resources.close(id);
    return recording.close();
  }),

  /** The resource has an event whenever there is mail. */
  open: op
    .acts(
      [t.record({ host: t.string, port: t.uint32, title: t.string, url: t.string, protocol: t.string })],
      t.record({ id: t.uint32, url: t.optional(t.string), failure: t.optional(t.string) }),
      (env, options) => {
        const id = env.resources.addHandle((own) => new Port(openInspectorPort(options, () => env.emit(own))));
        env.state(portIds).latest = id;
        const { url, failure } = env.resources.get(id, Port).port;
        return { id, url, failure };
      },
    )
    .needs('Inspector', ({ host, port }) => `${host}:${port}`),
  receive: op.reads([t.boolean], t.data<Mail | undefined>(), (env, waits) => portOf(env)?.receive(waits ? WAIT_MS : 0)),
  send: op.acts([t.uint32, t.string], t.void, (env, client, text) => portOf(env)?.send(client, text)),
};
