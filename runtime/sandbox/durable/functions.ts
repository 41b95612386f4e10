/**
 * The numbers by which a journal knows functions: negative for the host's, and positive for the guest's. Those that the
 * two ends use will not do, since they depend on when garbage is collected and on which process the host is.
 */
import { codedError, notReplayable } from '../../core/errors.ts';
import { functionsIn } from '../../values/instances.ts';
import type { AnyFunction } from '../../values/objects.ts';
import { type Packed, unpack } from '../../values/packed.ts';
import type { References } from '../../values/references.ts';
import { fingerprintOf, load, loadPacked, type Renumber, renumberPacked, store, storePacked } from './values.ts';

type Offer = Record<string, Record<string, unknown> | undefined>;
type Placeholder = AnyFunction & { id: number };

/** No table gives this number out. */
const GONE = -(2 ** 30) + 1;

/** Stand for functions in a value that is only looked at, or cut down. */
const PLACEHOLDERS: References = {
  live: {
    describe: (value) => (value instanceof URL ? ['URL', [value.href]] : undefined),
    make: (_, [href]) => new URL(String(href)),
  },
  toReference: (callable) => (callable as Placeholder).id,
  fromReference: (id, name) => Object.assign({ [name]: () => {} }[name] as AnyFunction, { id }),
};

const namesIn = (offer: Offer): [kind: string, name: string][] =>
  Object.entries(offer).flatMap(([kind, members = {}]) =>
    Object.keys(members).map((name) => [kind, name] as const),
  ) as [string, string][];

export class FunctionNumbers {
  #lastHost = 0;
  /** The embedder's number for each host function that it still has, and back. */
  readonly #hostIds = new Map<number, number>();
  readonly #hostNumbers = new Map<number, number>();
  readonly #names = new Map<number, string>();
  /** `lib`'s number for each guest function, in the order in which they first crossed. */
  readonly #guestIds: number[] = [];
  readonly #guestNumbers = new Map<number, number | undefined>();
  /** What a replay has offered: the functions at each path, and nothing for a name that holds only data. */
  readonly #places = new Map<string, number[]>();

  get guestCount(): number {
    return this.#guestIds.length;
  }

  /** Forgets the guest's functions, but for the first `count`. */
  keepGuests(count: number): void {
    for (const id of this.#guestIds.splice(count)) this.#guestNumbers.set(id, undefined);
  }

  wasUndone(id: number): boolean {
    return this.#guestNumbers.has(id);
  }

  /** The guest knows a host function by twice the number, since an odd one would say more. This gives it from 1 up. */
  hostNumber(id: number): number | undefined {
    return id < 0 && id % 2 === 0 ? -id / 2 : undefined;
  }

  isAsync(number: number): boolean {
    return (this.#hostIds.get(-number) ?? 0) % 2 !== 0;
  }

  nameOf(number: number): string {
    return this.#names.get(-number) || 'a host function';
  }

  /** The embedder's number for a host function. */
  hostId(number: number): number {
    const id = this.#hostIds.get(-number);
    if (id !== undefined) return id;
    const message = `The host function ${this.nameOf(number)} was not given again with the state`;
    throw codedError(Error, 'ERR_MINIRT_UNKNOWN_FUNCTION', message);
  }

  guestNumber(id: number): number | undefined {
    return this.#guestNumbers.get(id);
  }

  guestId(number: number): number {
    return this.#guestIds[number - 1] ?? 0;
  }

  /** For `globals` and `modules`. One function in two places gets two numbers, since two may be given next time. */
  storeOffer(offer: Packed): Uint8Array {
    return storePacked(offer, this.#addHost);
  }

  /** A new host function is fit only for the arguments of a call. In an answer, the guest may keep it past a pause. */
  store(value: Packed, takesNewFunctions = false): Uint8Array {
    return storePacked(value, (id, name) => {
      const known = id > 0 ? this.#guestNumbers.get(id) : this.#hostNumbers.get(id);
      if (known !== undefined) return known;
      if (id < 0 && takesNewFunctions) return this.#addHost(id, name);
      throw notReplayable('An answer with a function that is not among the `globals` or `modules`');
    });
  }

  /** As the guest is to get it. */
  load(stored: Uint8Array): Packed {
    return loadPacked(stored, (number, name) => {
      if (number > 0) return this.guestId(number);
      this.#lastHost = Math.min(this.#lastHost, number);
      if (!this.#names.has(number)) this.#names.set(number, name);
      return number * 2;
    });
  }

  /** Of the guest's arguments, whose functions it numbers. */
  fingerprint(args: Packed): Uint8Array {
    return fingerprintOf(args, (id) => (id < 0 ? id / 2 : this.#addGuest(id)));
  }

  /** A value of the guest's as the embedder is to get it. It numbers the functions. */
  forHost(value: Packed): Packed {
    if (!(value instanceof Uint8Array)) return value;
    return renumberPacked(value, (id) => {
      if (id < 0) return this.#hostIds.get(id / 2) ?? GONE;
      this.#addGuest(id);
      return id;
    });
  }

  /** A copy to look at. */
  peek(value: Packed): unknown {
    return unpack(value, PLACEHOLDERS);
  }

  /** A replay has come to an offer. */
  notePlaces(stored: Uint8Array): void {
    const offer = load<Offer | undefined>(stored, PLACEHOLDERS) ?? {};
    const placed = (path: string[]) => {
      const key = JSON.stringify(path);
      if (!this.#places.has(key)) this.#places.set(key, []);
      return this.#places.get(key) as number[];
    };
    for (const path of namesIn(offer)) placed(path);
    for (const { path, callable } of functionsIn(offer)) {
      const { id } = callable as Placeholder;
      placed(path).push(id);
      this.#names.set(id, path.slice(1).join('.'));
    }
  }

  /**
   * Puts the functions that are given now in the places of those that the replay offered. If there is a new name, or a
   * new function under an old one, it gives the stored offer of those.
   */
  takeOver(given: Packed): Uint8Array | undefined {
    const stored = storePacked(given, (id) => id);
    const offer = load<Offer | undefined>(stored, PLACEHOLDERS) ?? {};
    const fresh = namesIn(offer).filter((path) => !this.#places.has(JSON.stringify(path)));
    for (const { path, callable } of functionsIn(offer)) {
      const numbers = this.#places.get(JSON.stringify(path)) ?? [];
      for (const number of numbers) this.#link(number, (callable as Placeholder).id);
      if (numbers.length === 0) fresh.push(path as [string, string]);
    }
    this.#places.clear();
    if (fresh.length === 0) return undefined;
    const only = (kind: string) =>
      Object.fromEntries(fresh.filter(([of]) => of === kind).map(([, name]) => [name, offer[kind]?.[name]]));
    return store({ globals: only('globals'), modules: only('modules') }, PLACEHOLDERS, this.#addHost);
  }

  /** The process has exited, and both ends number their functions afresh. */
  restart(): void {
    this.#guestIds.length = 0;
    for (const map of [this.#guestNumbers, this.#hostIds, this.#hostNumbers, this.#places]) map.clear();
  }

  #link(number: number, id: number): void {
    this.#hostIds.set(number, id);
    if (!this.#hostNumbers.has(id)) this.#hostNumbers.set(id, number);
  }

  readonly #addHost: Renumber = (id) => {
    this.#link(--this.#lastHost, id);
    return this.#lastHost;
  };

  #addGuest(id: number): number {
    if (this.#guestNumbers.get(id) === undefined) this.#guestNumbers.set(id, this.#guestIds.push(id));
    return this.#guestNumbers.get(id) as number;
  }
}
