/** What the wording of an error needs to know about where the engine threw it. */

export interface Excerpt {
  before: string;
  after: string;
}

/** Stands for an object or a symbol, which messages only name. */
export class Opaque {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

export interface Failure {
  readonly isInBuiltin: boolean;
  /** Of the function that failed. */
  readonly name: string;
  /** The class of a built-in's `this`, or its name if that is a class. Empty for a primitive. */
  readonly owner: string;
  /** The source on either side of the point that the innermost script has got to. */
  readonly excerpt: Excerpt;
  /** An argument of the built-in that failed: a primitive, or an `Opaque`. */
  argument(index: number): unknown;
  /** If the first argument is a proxy, the names of its target's properties that cannot be deleted. */
  readonly fixedKeysOfTarget: string[];
}
