import { codedError, Halt } from '../../core/errors.ts';

export const badState = (reason: string): Error =>
  codedError(Error, 'ERR_MINIRT_BAD_STATE', `The state cannot be used: ${reason}`);

export const damaged = (): Error => badState('it is damaged');

export const diverged = (where: string): Halt =>
  new Halt('ERR_MINIRT_REPLAY_DIVERGED', `The replay took another path, and was stopped: ${where}`);
