import type { Head } from './kinds.ts';
import type { AnyFunction } from './objects.ts';
import { notCloneable } from './refusals.ts';

/** A kind is known by its name here, because in a bundled build the API and an inline guest each have their own table. */
export type LiveDescription = [kind: string, head: Head, parts?: unknown[]];

/** The web's classes, promises and async iterables, which only a sandbox's embedder can send and get. */
export interface LiveValues {
  /** Undefined for anything else. */
  describe(value: object): LiveDescription | undefined;
  make(kind: string, head: Head, base: unknown): object;
}

/** Functions cross by number. `holder` is the object a function was found on, which becomes its `this`. */
export interface References {
  readonly live?: LiveValues | undefined;
  toReference(callable: AnyFunction, holder: unknown): number;
  /** The number may be a guest's invention. */
  fromReference(id: number, name: string): AnyFunction;
}

export const NO_REFERENCES: References = {
  toReference() {
    throw notCloneable('A function');
  },
  fromReference() {
    throw notCloneable('A function');
  },
};
