/**
 * The host's instances of one guest's modules. They hold nothing that matters, so they are only a cache: after a
 * snapshot, a move or a clean-up, `lib` links each again when it is next called.
 */
import type { Budget } from '../core/budget.ts';
import type { Engine } from '../engine/engine.ts';
import { INDEX_BITS, MAX_ROOM, TRAP_CODES, TRAPS, type Trap, UNLINKED } from './conventions.ts';
import type { Compiled } from './modules.ts';
import type { HostImports } from './target.ts';

export interface LinkOwner {
  readonly engine: Engine;
  readonly budget: Budget;
  isStackOverflow(error: unknown): boolean;
}

interface Link {
  readonly compiled: Compiled;
  readonly enter: (room: number, index: number, entry: number) => void;
  readonly table: WebAssembly.Table;
  readonly ownFunctions: number;
  /** Where the table has functions of other instances. */
  readonly borrowed: Map<number, number>;
  /** Since the last clean-up. */
  isUsed: boolean;
}

/** The DOM's types do not have these yet. */
const { Tag, Exception } = WebAssembly as unknown as {
  Tag: new (type: { parameters: [] }) => object;
  Exception: new (tag: object, payload: []) => object;
};
const exceptionTag = new Tag({ parameters: [] });
const GUEST_EXCEPTION = new Exception(exceptionTag, []);
const TRAPPED = Object.fromEntries(TRAP_CODES.map((trap) => [trap, new Error(TRAPS[trap])])) as Record<Trap, Error>;
const TRAP_ERRORS = Object.values(TRAPPED);

/** The host's frames between the engine and a module, there and back. */
const ROOM_PER_CROSSING = 512;
const BYTES_PER_LINK = 4096;
const BYTES_PER_FUNCTION = 48;
const BYTES_PER_BORROWED = 512;
const BYTES_BETWEEN_CLEAN_UPS = 4 * 1024 * 1024;
/** Each instance has fuel of its own, so calls between them are counted too. */
const RESOLVES_PER_POLL = 64;

const bytesOf = ({ description }: Compiled): number => BYTES_PER_LINK + description.initialiser * BYTES_PER_FUNCTION;

export class Links {
  /** The room at the outermost entry that is under way, at the innermost, and at the callback that is running. */
  #outerRoom = 0;
  #entryRoom = 0;
  #callbackRoom = MAX_ROOM;
  #entries = 0;
  /** An error that leaves this raised has unwound the engine's own frames. */
  #callbacks = 0;
  #lastNumber = 0;
  #resolves = 0;
  #heldBytes = 0;
  #keptBytes = 0;
  readonly #owner: LinkOwner;
  readonly #neighbours: Engine['neighbours'];
  readonly #links = new Map<number, Link>();
  readonly #borrowers = new Set<Link>();
  readonly #paidFor = new Set<Compiled>();

  constructor(owner: LinkOwner) {
    this.#owner = owner;
    this.#neighbours = owner.engine.neighbours;
  }

  get frames(): [from: number, to: number] {
    return this.#entries > 0 ? [this.#callbackRoom, this.#outerRoom] : [0, 0];
  }

  /** No number is given twice, even if the guest's heap goes back to an earlier state. */
  nextNumber(lastOfGuest: number): number {
    this.#lastNumber = Math.max(this.#lastNumber, lastOfGuest) + 1;
    return this.#lastNumber;
  }

  /** Drops what has not been used lately, or else everything, if that is what it takes to have `bytes` free. */
  makeRoom(bytes: number): void {
    if (this.#heldBytes > this.#keptBytes * 1.5 + BYTES_BETWEEN_CLEAN_UPS) this.#cleanUp();
    for (let round = 0; round < 2 && this.#heldBytes > 0 && bytes > this.#owner.budget.availableBytes; round++)
      this.#cleanUp();
  }

  link(number: number, compiled: Compiled, context: number, span: number): void {
    this.makeRoom(bytesOf(compiled) + (this.#paidFor.has(compiled) ? 0 : compiled.hostBytes));
    this.#payFor(compiled);
    const host: HostImports = {
      memory: this.#neighbours.memory,
      context,
      span,
      identity: BigInt(number) << 32n,
      exception: exceptionTag,
      callback: (slot, room) => this.#callBack(link, slot, room, false),
      caught: (slot, room) => this.#callBack(link, slot, room, true),
      poll: () => this.#poll(),
      trap: (code) => {
        throw TRAP_ERRORS[code];
      },
      resolve: (instance, index) => this.#resolve(link, instance, index),
    };
    const { exports } = new WebAssembly.Instance(compiled.module, { host: host as never });
    const { enter, table } = exports as Pick<Link, 'enter' | 'table'>;
    const link: Link = { compiled, enter, table, ownFunctions: table.length, borrowed: new Map(), isUsed: true };
    this.#links.set(number, link);
  }

  /** Calls a function of an instance. Returns the message of its trap if it trapped, or `UNLINKED`. */
  enter(number: number, index: number, entry: number): string | undefined {
    const link = this.#links.get(number);
    if (link === undefined) return UNLINKED;
    const outerEntryRoom = this.#entryRoom;
    const callbacks = this.#callbacks;
    const room = Math.min(this.#neighbours.room, this.#callbackRoom);
    if (room < ROOM_PER_CROSSING) return TRAPS.stack;
    if (this.#entries++ === 0) this.#outerRoom = room;
    this.#entryRoom = room;
    link.isUsed = true;
    try {
      link.enter(room, index, entry);
      return undefined;
    } catch (error) {
      if (callbacks !== this.#callbacks) throw error;
      return this.#trapMessage(error);
    } finally {
      this.#entries--;
      this.#entryRoom = outerEntryRoom;
    }
  }

  #trapMessage(error: unknown): string {
    if (error === GUEST_EXCEPTION) throw this.#neighbours.guestThrew;
    if (error instanceof WebAssembly.RuntimeError)
      return /unreachable/i.test(error.message) ? TRAPS.memory : error.message;
    if (TRAP_ERRORS.includes(error as Error)) return (error as Error).message;
    if (this.#owner.isStackOverflow(error)) return TRAPS.stack;
    throw error;
  }

  #callBack(link: Link, slot: number, room: number, takesException: boolean): void {
    const neighbours = this.#neighbours;
    const outerRoom = this.#callbackRoom;
    link.isUsed = true;
    this.#callbackRoom = room;
    this.#callbacks++;
    const hasReturned = neighbours.call(slot, this.#entryRoom - room + ROOM_PER_CROSSING, takesException);
    this.#callbacks--;
    this.#callbackRoom = outerRoom;
    if (!hasReturned) throw neighbours.isUncatchable ? neighbours.guestThrew : GUEST_EXCEPTION;
  }

  #poll(): void {
    this.#owner.engine.sampler?.onModulePoll();
    if (this.#owner.engine.host.interrupted()) this.#neighbours.interrupt();
  }

  #resolve(link: Link, instance: number, index: number): number {
    if (++this.#resolves % RESOLVES_PER_POLL === 0) this.#poll();
    const key = instance * 2 ** INDEX_BITS + index;
    const known = link.borrowed.get(key);
    if (known !== undefined) return known;
    const lender = this.#links.get(instance);
    if (lender === undefined) return -1;
    if (index >= lender.ownFunctions) throw TRAPPED.signature;
    this.#charge(BYTES_PER_BORROWED);
    lender.isUsed = true;
    const place = link.ownFunctions + link.borrowed.size;
    if (place === link.table.length) link.table.grow(link.borrowed.size + 1);
    link.table.set(place, lender.table.get(index));
    link.borrowed.set(key, place);
    this.#borrowers.add(link);
    return place;
  }

  #charge(bytes: number): void {
    this.#owner.budget.charge(bytes);
    this.#heldBytes += bytes;
  }

  #payFor(compiled: Compiled): void {
    this.#charge(bytesOf(compiled) + (this.#paidFor.has(compiled) ? 0 : compiled.hostBytes));
    this.#paidFor.add(compiled);
  }

  #cleanUp(): void {
    for (const { table, ownFunctions, borrowed } of this.#borrowers) {
      for (let place = 0; place < borrowed.size; place++) table.set(ownFunctions + place, null);
      borrowed.clear();
    }
    this.#borrowers.clear();
    this.#paidFor.clear();
    this.#owner.budget.refund(this.#heldBytes);
    this.#heldBytes = 0;
    for (const [number, link] of this.#links) {
      if (link.isUsed) this.#payFor(link.compiled);
      else this.#links.delete(number);
      link.isUsed = false;
    }
    this.#keptBytes = this.#heldBytes;
  }
}
