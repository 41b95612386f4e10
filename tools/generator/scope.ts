import type { Random } from './random.ts';

/** What may be written at a place in a program. */
export interface Scope {
  random: Random;
  /** How much deeper the tree may nest. */
  depth: number;
  /** The variables in reach. Both lists grow as a block is written. */
  variables: string[];
  constants: string[];
  /** The names that this block has declared, which it cannot declare again. */
  taken: Set<string>;
  /** The names of functions, generators and classes in reach, which start with `f`, `g` and `C`. */
  callables: string[];
  loopLabels: string[];
  blockLabels: string[];
  inLoop: boolean;
  inSwitch: boolean;
  canAwait: boolean;
  canYield: boolean;
  canReturn: boolean;
  hasArguments: boolean;
  /** Where `this.#p` and `super.x` parse. */
  inClass: boolean;
  isStrict: boolean;
}

/** Few, so that they often shadow each other. */
const NAMES = ['a', 'b', 'c', 'd', 'e', 'h', 'k', 'm'];
/** `var` and `let` cannot share names freely, so these are for `var` alone. */
export const HOISTED_NAMES = ['u', 'v', 'w'];
export const KEYS = ['x', 'y', 'z'];

export const deeper = (scope: Scope, changes?: Partial<Scope>): Scope => ({
  ...scope,
  depth: scope.depth - 1,
  ...changes,
});

export const blockScope = (scope: Scope, changes?: Partial<Scope>): Scope =>
  deeper(scope, {
    variables: [...scope.variables],
    constants: [...scope.constants],
    callables: [...scope.callables],
    taken: new Set(),
    ...changes,
  });

export const functionScope = (scope: Scope, changes?: Partial<Scope>): Scope =>
  blockScope(scope, {
    loopLabels: [],
    blockLabels: [],
    inLoop: false,
    inSwitch: false,
    canAwait: false,
    canYield: false,
    canReturn: true,
    ...changes,
  });

/** A name that the block has not declared yet. Mostly it is not in reach either, as each such use before it throws. */
export function declare(scope: Scope, isConstant = false): string {
  let name = scope.random.pick(NAMES);
  const shadows = () => scope.variables.includes(name) || scope.constants.includes(name);
  const mayShadow = scope.taken.size === 0 && scope.random.oneIn(2);
  while (scope.taken.has(name) || (!mayShadow && shadows())) name += scope.random.below(10);
  scope.taken.add(name);
  scope[isConstant ? 'constants' : 'variables'].push(name);
  return name;
}

/** The scope as it is now, for text that runs before what is declared next. */
export const frozen = (scope: Scope): Scope => blockScope(scope, { depth: scope.depth });
