/** Instances of the host's own classes. They cross as their fields, but for those that are given to a guest by name. */
import { type AnyFunction, isPlainObject } from './objects.ts';

/** In a bundled build, the API and an inline guest each have their own copy of the class. */
const OFFERED = Symbol.for('minirt.offered');

/** An embedder's `globals` and `modules`. An instance that it holds, directly or through plain objects, keeps its methods. */
export class Offered {
  readonly globals: object | undefined;
  readonly modules: object | undefined;

  constructor(globals: object | undefined, modules: object | undefined) {
    this.globals = globals;
    this.modules = modules;
  }

  get [OFFERED](): true {
    return true;
  }
}

export const isOffered = (value: object): boolean => Reflect.get(value, OFFERED) === true;

/** The methods and accessors of an instance's class, and of the classes that it extends short of `Object`. */
export function classMembersOf(instance: object): Map<string, PropertyDescriptor> {
  const members = new Map<string, PropertyDescriptor>();
  for (
    let prototype = Object.getPrototypeOf(instance);
    // Each realm has an `Object.prototype` and a `Function.prototype` of its own.
    prototype !== null && typeof prototype !== 'function' && !Object.hasOwn(prototype, 'isPrototypeOf');
    prototype = Object.getPrototypeOf(prototype)
  ) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name !== 'constructor' && !members.has(name)) members.set(name, member);
    }
  }
  return members;
}

/** Not the getters of its class, whose values would go stale. */
export function methodNamesOf(instance: object): string[] {
  return [...classMembersOf(instance)].filter(([, { value }]) => typeof value === 'function').map(([name]) => name);
}

/** All that a guest gets of an instance that is offered to it. */
export const offeredKeysOf = (instance: object): string[] => [
  ...new Set([...Object.keys(instance), ...methodNamesOf(instance)]),
];

function childrenOf(value: object): [string, unknown][] {
  if (ArrayBuffer.isView(value)) return [];
  if (value instanceof Map) return Array.from(value, ([key, child]) => [String(key), child]);
  if (isPlainObject(value)) return offeredKeysOf(value).map((key) => [key, value[key]]);
  try {
    return Object.entries(value instanceof Set ? [...value] : value);
  } catch {
    // A getter that throws fails the copy, which reports it.
    return [];
  }
}

interface Found {
  path: string[];
  callable: AnyFunction;
  holder: unknown;
}

/** Each function among `globals` and `modules`, with the keys that lead to it. */
export function functionsIn(attachments: object): Found[] {
  const found: Found[] = [];
  const paths = new Map<object, string[]>([[attachments, []]]);
  // The iterator goes on to what each round adds.
  for (const [value, path] of paths) {
    const holder = Array.isArray(value) || value instanceof Map || value instanceof Set ? undefined : value;
    for (const [key, child] of childrenOf(value)) {
      if (typeof child === 'function') found.push({ path: [...path, key], callable: child as AnyFunction, holder });
      else if (typeof child === 'object' && child !== null && !paths.has(child)) paths.set(child, [...path, key]);
    }
  }
  return found;
}

export const isNodeStream = (value: object): value is { destroy(): void } =>
  typeof Reflect.get(value, 'pipe') === 'function' && typeof Reflect.get(value, 'destroy') === 'function';

/** The keys and values of an async iterable. Instances among its fields are how it works, and not what it holds. */
export function plainFieldsOf(iterable: object): unknown[] {
  const isKept = ([key, field]: [string, unknown]) =>
    typeof field === 'function'
      ? !/^(next|return|throw)$/.test(key)
      : Object(field) !== field || Array.isArray(field) || Object.getPrototypeOf(field) === Object.prototype;
  return isNodeStream(iterable) ? [] : Object.entries(iterable).filter(isKept).flat();
}

/** Such as a `TextDecoderStream`, which has no tag in Node. It crosses as its two ends. */
export const isStreamPair = (value: object): value is TransformStream =>
  'readable' in value && value.readable instanceof ReadableStream && Object.keys(value).length === 0;
