import { kindOfDescriptor, terminalSize } from '#platform/stdio';
import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import { type Env, op } from './env.ts';

const INPUT_CHUNK = 64 * 1024;

const kindOf = (env: Env, fd: 0 | 1 | 2) => (env.stdio.isReal ? kindOfDescriptor(fd) : 'file');

function requireKind(env: Env, fd: 0 | 1 | 2, ...kinds: string[]): void {
  if (!kinds.includes(kindOf(env, fd))) throw codedError(Error, 'EINVAL', `EINVAL: not a ${kinds.join(' or ')}`);
}

export const stdio = {
  kind: op([t.oneOf(0, 1, 2)], t.oneOf('terminal', 'pipe', 'file'), kindOf),
  write: op([t.oneOf(1, 2), t.stringOrBytes], t.void, (env, fd, data) => env.stdio.write(fd, data)),

  /** The next bytes of an input that never has to wait for them: none at the end. */
  readFile: op([], t.bytes, (env) => {
    requireKind(env, 0, 'file');
    const chunk = new Uint8Array(INPUT_CHUNK);
    return chunk.slice(0, env.stdio.read(chunk));
  }),

  terminalSize: op([t.oneOf(1, 2)], t.array(t.number), (env, fd) => {
    requireKind(env, fd, 'terminal');
    return terminalSize(fd);
  }),
};
