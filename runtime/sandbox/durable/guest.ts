/** A guest whose ops give the same answers each time that its journal is played. Any that could not is refused. */
import type { Env } from '../../../builtins/env.ts';
import type { GivenRequest } from '../../../builtins/fetch.ts';
import { LONGEST_NAP_MS } from '../../../builtins/language.ts';
import { SLICE_BYTES } from '../../../builtins/random.ts';
import type { GuestBindings } from '../../../builtins/registry.ts';
import { asHalt, errorData, notReplayable } from '../../core/errors.ts';
import type { Op } from '../../core/op.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Backend, Volume } from '../../files/backend.ts';
import { Guest, type GuestOptions } from '../../guest/guest.ts';
import { Compressor, compresses } from './compression.ts';
import { diverged } from './errors.ts';
import { Fetch, type FetchOwner } from './fetches.ts';
import { Note } from './format.ts';
import type { Journal } from './journal.ts';
import { witnessMount } from './mounts.ts';
import { load, store } from './values.ts';
import { type DurableWorld, Stream } from './world.ts';

export interface GuestOwner extends FetchOwner {
  readonly journal: Journal;
  readonly world: DurableWorld;
  /** Whether the loop must not be taken for idle. */
  readonly holdsLoop: boolean;
  /** `onWake` hears that the loop would take a turn, which only it may bring about. */
  readonly pacer: FetchOwner['pacer'] & { onWake(): void };
}

type OpName = { [B in keyof GuestBindings]: `${B}.${keyof GuestBindings[B] & string}` }[keyof GuestBindings];
/** `run` does what the op would do in any other guest. */
type Handler = (guest: DurableGuest, args: unknown[], run: (args?: unknown[]) => unknown, request: number) => unknown;

/** Their ops reach only the guest's own files, streams and inputs, or are among the `HANDLERS`. */
const CLOSED_BINDINGS =
  /^(compiler|constants|crypto|engine|fs|host|intl|language|loop|os|process|random|sqlite|stdio)\./;
/** With no worker, both ends of a port are the guest's own. The others are read as modules load. */
const CLOSED_OPS =
  /^(workers\.(channel|broadcast|post|waiting|take)|tls\.(cipherNames|defaultCiphers|rootCertificates)|dns\.servers)$/;

const REFUSED_NAMES: Record<string, string> = {
  addons: 'An addon',
  children: 'A child process',
  datagrams: 'A UDP socket',
  dns: 'A DNS look-up',
  inspector: 'node:inspector',
  sockets: 'A socket',
  tls: 'TLS outside fetch',
  workers: 'Shared memory',
  'workers.spawn': 'A Worker',
};

/** OpenSSL draws for these by itself. */
const MAKES_KEY = /^(generate|encapsulate)/;
const PADS_BY_CHANCE = /^(sign|publicEncrypt)$/;

/** Recorded as a list of figures, in the order of their `names`. */
const measure =
  (topic: string, ...names: string[]): Handler =>
  (guest, _args, run) => {
    const figures = guest.recallNext(topic, () => {
      const measured = run() as Record<string, number>;
      return names.map((name) => measured[name]);
    }) as number[];
    return Object.fromEntries(names.map((name, index) => [name, figures[index]]));
  };

function useCrypto(guest: DurableGuest, name: unknown, run: () => unknown): unknown {
  if (MAKES_KEY.test(String(name))) throw notReplayable(`crypto.${String(name).replace(/Sync$/, '')}`);
  return PADS_BY_CHANCE.test(String(name)) ? guest.recallSignature(run) : run();
}

const HANDLERS: Partial<Record<OpName, Handler>> = {
  'loop.readClock'(guest, _args, run) {
    guest.journal.read(Note.clock);
    return run();
  },
  'loop.startTimer': ({ journal, loop }) => journal.read(Note.timer) - journal.clock + loop.now(),
  'loop.setTimer': (guest, [due, keepsAlive]) => void Object.assign(guest.timer, { due, keepsAlive }),
  'language.nap'({ journal }, [ms], run) {
    if (!journal.isReplaying) run();
    journal.clock += Math.ceil(Math.max(0, Math.min((ms as number) || 0, LONGEST_NAP_MS)));
  },

  'random.fill'(guest, args) {
    const bytes = args[0] as Uint8Array;
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      guest.checkTime();
      bytes.set(guest.chance.draw(Stream.bytes, Math.min(SLICE_BYTES, bytes.length - start)), start);
    }
  },
  'crypto.call': (guest, [name], run) => useCrypto(guest, name, run),
  'crypto.use': (guest, [, member], run) => useCrypto(guest, member, run),
  'crypto.start': (guest, [name], run) =>
    PADS_BY_CHANCE.test(String(name)) ? guest.startSigning(run) : useCrypto(guest, name, run),
  'crypto.create'(_guest, [maker, given], run) {
    if (maker === 'createDiffieHellman' && typeof (given as unknown[])[0] === 'number')
      throw notReplayable('crypto.createDiffieHellman with a new prime');
    return run();
  },

  // Each host has its own locale data.
  'intl.call'(guest, args, run) {
    const question = JSON.stringify([...args, guest.launch.timeZone], (_, value) =>
      typeof value === 'bigint' || typeof value === 'number'
        ? [typeof value, Object.is(value, -0) ? '-0' : `${value}`]
        : value,
    );
    return load(guest.journal.recall(`intl ${question}`, () => store(run())));
  },
  'zlib.open'(guest, args, run) {
    const [mode, { dictionary }] = args as [string, { dictionary?: Uint8Array }];
    const id = run();
    if (compresses(mode)) guest.compressors.set(id, new Compressor(guest, mode, dictionary));
    return id;
  },
  'zlib.write'(guest, [id, ...args], run) {
    const write = (...own: unknown[]) => run([id, ...own]) as [number, number];
    return guest.compressors.get(id)?.write(...(args as [number, Uint8Array, Uint8Array]), write) ?? run();
  },
  'zlib.reset'(guest, [id], run) {
    run();
    guest.compressors.get(id)?.reset();
  },
  'loop.close'(guest, [id], run) {
    guest.compressors.get(id)?.reset();
    guest.compressors.delete(id);
    run();
  },
  'engine.heapUsage': measure('heap', 'used', 'reserved'),
  'process.memory': measure('memory', 'rss', 'available', 'constrained'),
  'process.cpuUsage': measure('cpu', 'user', 'system'),
  'engine.runInterruptibly'(_guest, [, timeoutMs], run) {
    if ((timeoutMs as number) < Infinity) throw notReplayable('The `timeout` of node:vm');
    return run();
  },
  'fs.watch'() {
    throw notReplayable('fs.watch');
  },

  'fetch.open': (guest, [request]) => guest.openFetch(request as GivenRequest),
  'fetch.write': (guest, [id, chunk], _run, request) =>
    guest.serve(id, request, (fetch, complete) => complete(null, fetch.write(chunk as Uint8Array | undefined))),
  'fetch.head': (guest, [id], _run, request) => guest.serve(id, request, (fetch, complete) => fetch.head(complete)),
  'fetch.read': (guest, [id], _run, request) =>
    request === 0
      ? guest.resources.get(id as number, Fetch).take()
      : guest.serve(id, request, (fetch, complete) => fetch.read(complete)),
};

function refusalOf({ name, effect }: Op<Env>): Handler | undefined {
  if (effect === 'pure' || effect === 'guest' || CLOSED_BINDINGS.test(name) || CLOSED_OPS.test(name)) return undefined;
  return () => {
    throw notReplayable(REFUSED_NAMES[name] ?? REFUSED_NAMES[name.split('.')[0] as string] ?? name);
  };
}

const handlers = new Map<Op<Env>, Handler | undefined>();

export class DurableGuest extends Guest {
  readonly journal: Journal;
  readonly chance: DurableWorld;
  /** Those that have been sent and not closed, by the numbers of their promises. */
  readonly fetches = new Map<number, Fetch>();
  /** By the numbers of their resources. */
  readonly compressors = new Map<unknown, Compressor>();
  readonly #owner: GuestOwner;
  #isSigning = false;

  constructor(engine: Engine, options: GuestOptions, owner: GuestOwner) {
    super(engine, { ...options, world: owner.world });
    this.journal = owner.journal;
    this.chance = owner.world;
    this.#owner = owner;
  }

  /** The first timer, on the loop's clock. The loop never hears of it, since it may fire only as a step. */
  get timer(): { due: number; keepsAlive: boolean } {
    return this.keep('timer', () => ({ due: Infinity, keepsAlive: false }));
  }

  /** How long the host must wait for that timer. */
  get timerMs(): number {
    return this.timer.due - this.loop.now() + this.journal.clock - this.journal.realTime();
  }

  get holdsLoop(): boolean {
    return this.#owner.holdsLoop || this.timer.keepsAlive;
  }

  /** Its loop turns only in a step. */
  override takeTurn(): void {}

  override mayTurn(): boolean {
    this.loop.wasRefused = false;
    this.#owner.pacer.onWake();
    return false;
  }

  /** Each sitting does that. */
  override seedRandom(): void {}

  override now(): number {
    if (this.engine.reflection.isProgramCalling()) this.journal.read(Note.clock);
    return super.now();
  }

  override invoke(op: Op<Env>, args: unknown[], request: number): unknown {
    if (!handlers.has(op)) handlers.set(op, HANDLERS[op.name as OpName] ?? refusalOf(op));
    const handler = handlers.get(op);
    if (handler === undefined) return super.invoke(op, args, request);
    try {
      return handler(this, args, (own = args) => super.invoke(op, own, request), request);
    } finally {
      this.checkTime();
    }
  }

  override emit(id: number, ...args: unknown[]): void {
    const [error, result] = args;
    if (this.#isSigning && !error)
      super.emit(
        id,
        error,
        this.recallSignature(() => result),
      );
    else super.emit(id, ...args);
  }

  witnessMount(backend: Backend, point: string, root: string): void {
    witnessMount(this, this.journal, backend, point, root);
  }

  /** In memory too, since the room there follows the size of the heap. */
  recallVolume(found: Volume): Volume {
    return this.recallNext('volume', () => ({ ...found })) as Volume;
  }

  /** For what may be different each time that it is asked. */
  recallNext(topic: string, ask: () => unknown): unknown {
    const question = `${topic} ${this.journal.steps} ${this.journal.count(topic)}`;
    return load(this.journal.recall(question, () => store(ask())));
  }

  recallCompressed(subject: string, made: Uint8Array): Uint8Array {
    return this.journal.recall(`compressed ${subject} ${this.journal.count(subject)}`, () => made);
  }

  /** At the end of a replay. */
  requireOwnCompressors(): void {
    if ([...this.compressors.values()].some(({ isForeign }) => isForeign))
      throw diverged('the guest has flushed a compressor and not finished it, and this host compresses in another way');
  }

  recallSignature(sign: () => unknown): unknown {
    // Signing also uses its object up, and checks the arguments.
    const made = sign();
    const stored = this.recallNext('signature', () =>
      made instanceof Uint8Array ? new Uint8Array(made).buffer : made,
    );
    return stored instanceof ArrayBuffer ? new Uint8Array(stored) : stored;
  }

  /** The callback form emits its result at once. */
  startSigning(start: () => unknown): unknown {
    this.#isSigning = true;
    try {
      return start();
    } finally {
      this.#isSigning = false;
    }
  }

  openFetch(request: GivenRequest): number {
    return this.resources.add(new Fetch(this, this.#owner, this.fetches, request));
  }

  /** A request of `lib`'s, with no promise of the host's in between: nobody could say when that would settle. */
  serve(
    id: unknown,
    request: number,
    work: (fetch: Fetch, complete: (error: unknown, result?: unknown) => void) => void,
  ): void {
    const post = this.loop.beginRequest();
    const complete = (error: unknown, result?: unknown) => post(['complete', [request, error, result], 0]);
    try {
      work(this.resources.get(id as number, Fetch), complete);
    } catch (error) {
      if (asHalt(error)) throw error;
      complete(errorData(error));
    }
  }
}
