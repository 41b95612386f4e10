import type { Engine } from '../../runtime/engine/engine.ts';

/** The built-ins that `lib` keeps private copies of. */
export interface Intrinsics {
  /** Global names, each with the names of its own function properties. */
  globals: Record<string, string[]>;
  /** Protected in any call `value.name()`. */
  methods: string[];
  /** Protected only where written in full, as `Object.prototype.toString`, because values override them on purpose. */
  prototypeMembers: string[];
}

function survey(): Intrinsics {
  const scope = globalThis as Record<string, any>;
  const functionsOf = (holder: object) =>
    Object.getOwnPropertyNames(holder).filter(
      (name) => typeof Object.getOwnPropertyDescriptor(holder, name)?.value === 'function',
    );
  const prototypeMembers = [
    'toString',
    'valueOf',
    'hasOwnProperty',
    'propertyIsEnumerable',
    'getTime',
    'toISOString',
    'then',
  ];
  // The HTML and locale methods of strings are never wanted, or are replaced by `lib` itself.
  const leftAlone =
    /^(constructor|.*[lL]ocale.*|anchor|big|blink|bold|fixed|font.*|italics|link|small|strike|su[bp]|compile)$/;
  const holders = ['Array', 'String', 'Number', 'RegExp', 'Function', 'Map', 'Set', 'WeakMap', 'WeakSet'];
  const methods = holders.flatMap((name) => functionsOf(scope[name].prototype));
  const names = Object.getOwnPropertyNames(scope).filter((name) => Object(scope[name]) === scope[name]);
  return {
    globals: Object.fromEntries(
      names
        .filter((name) => name !== 'globalThis' && name !== 'eval')
        .map((name) => [name, functionsOf(scope[name]).filter((key) => key !== 'prototype')]),
    ),
    methods: [...new Set(methods)].filter((name) => !leftAlone.test(name) && !prototypeMembers.includes(name)),
    prototypeMembers,
  };
}

/** Asks the engine itself, so that the result does not depend on the Node that runs the build. */
export function findIntrinsics(engine: Engine): Intrinsics {
  const { compiler } = engine;
  // tsx wraps named functions in a helper, which the engine's copy of `survey` must be given too.
  const source = `{ const __name = (f) => f; (${survey})() }`;
  return engine.scope(() =>
    engine.read(compiler.evaluate(compiler.compile(source, { filename: 'survey' }))),
  ) as Intrinsics;
}

export const ITERATE = 'iterate';

export const keysOf = ({ globals, methods, prototypeMembers }: Intrinsics): string[] => [
  ...new Set([ITERATE, ...Object.entries(globals).flat(2), ...methods, ...prototypeMembers]),
];
