/** Instances of the host's own classes. They cross as their fields, but for those that are given to a guest by name. */

/** An embedder's `globals` and `modules`. An instance that it holds, directly or through plain objects, keeps its methods. */
export class Offered {
  constructor(fields: object) {
    Object.assign(this, fields);
  }
}

/** The names of the methods and getters of an instance's class, and of the classes that it extends short of `Object`. */
export function classMembersOf(instance: object): string[] {
  const names: string[] = [];
  for (
    let prototype = Object.getPrototypeOf(instance);
    // Each realm has an `Object.prototype` and a `Function.prototype` of its own.
    prototype !== null && typeof prototype !== 'function' && !Object.hasOwn(prototype, 'isPrototypeOf');
    prototype = Object.getPrototypeOf(prototype)
  ) {
    names.push(...Object.getOwnPropertyNames(prototype).filter((name) => name !== 'constructor'));
  }
  return names;
}

/** All that a guest gets of an instance that is offered to it. */
export const offeredKeysOf = (instance: object): string[] => [
  ...new Set([...Object.keys(instance), ...classMembersOf(instance)]),
];
