import { codedError } from '../../core/errors.ts';

export const notInBrowser = (api: string): Error =>
  codedError(Error, 'ERR_MINIRT_UNSUPPORTED', `${api} is not supported by minirt in a browser`);

/** The twin of a function that only a real machine can serve. */
export const needsMachine =
  (api: string): ((...args: any[]) => any) =>
  () => {
    throw notInBrowser(api);
  };
