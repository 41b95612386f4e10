import type { AnyFunction } from './objects.ts';
import { notCloneable } from './refusals.ts';

/** Functions cross by number. `holder` is the object a function was found on, which becomes its `this`. */
export interface References {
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
