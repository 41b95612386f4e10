import { t } from '../runtime/core/codecs.ts';
import { op } from './env.ts';

export const stdio = {
  write: op([t.oneOf(1, 2), t.stringOrBytes], t.void, (env, fd, data) => env.stdio.write(fd, data)),
};
