import type { Handlers } from '../machine.ts';
import { ARITHMETIC } from './arithmetic.ts';
import { CALLS } from './calls.ts';
import { COMPARISONS } from './comparisons.ts';
import { ELEMENTS } from './elements.ts';
import { FIELDS } from './fields.ts';
import { ITERATION } from './iteration.ts';
import { STACK } from './stack.ts';
import { VARIABLES } from './variables.ts';

/** An instruction with no handler is a step. */
export const HANDLERS: Handlers = {
  ...STACK,
  ...VARIABLES,
  ...ARITHMETIC,
  ...COMPARISONS,
  ...FIELDS,
  ...ELEMENTS,
  ...CALLS,
  ...ITERATION,
};
