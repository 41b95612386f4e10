/** The ways in which a copy fails and leaves its guest running. */
import { codedError } from '../core/errors.ts';
import { MAX_DEPTH } from './objects.ts';

export const tooDeep = (): Error =>
  codedError(
    RangeError,
    'ERR_MINIRT_VALUE_TOO_DEEP',
    `A value nested more than ${MAX_DEPTH} levels deep cannot be copied`,
  );

export const tooLarge = (what: string): Error =>
  codedError(RangeError, 'ERR_MINIRT_VALUE_TOO_LARGE', `${what} is too costly to be copied`);

export function notCloneable(what: string): Error {
  return Object.assign(codedError(Error, 'ERR_MINIRT_NOT_CLONEABLE', `${what} could not be cloned.`), {
    name: 'DataCloneError',
  });
}
