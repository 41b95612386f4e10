import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import { type Input, kindOfDescriptor, openInput, terminalSize } from '../runtime/platform/machine.ts';
import { INPUT_CHUNK } from '../runtime/process/stdio.ts';
import { type Env, op } from './env.ts';
import { StreamResource } from './streams.ts';

const kindOf = (env: Env, fd: 0 | 1 | 2) => (env.stdio.isReal && !env.isWorker ? kindOfDescriptor(fd) : 'file');

function requireKind(env: Env, fd: 0 | 1 | 2, ...kinds: string[]): void {
  if (!kinds.includes(kindOf(env, fd))) throw codedError(Error, 'EINVAL', `EINVAL: not a ${kinds.join(' or ')}`);
}

class InputResource extends StreamResource {
  readonly input: Input;

  constructor(env: Env, id: number, input: Input) {
    super(env, id, input.stream);
    this.input = input;
  }

  override setReading(isReading: boolean): void {
    super.setReading(isReading);
    this.input.setReading(isReading);
  }
}

export const stdio = {
  kind: op.reads([t.oneOf(0, 1, 2)], t.oneOf('terminal', 'pipe', 'file'), kindOf),
  write: op.acts([t.oneOf(1, 2), t.stringOrBytes], t.void, (env, fd, data) =>
    env.isWorker ? env.thread.print(fd, data) : env.stdio.write(fd, data),
  ),

  /** The next bytes of an input that never has to wait for them: none at the end. */
  readFile: op.reads([], t.bytes, (env) => {
    requireKind(env, 0, 'file');
    const chunk = new Uint8Array(INPUT_CHUNK);
    return chunk.slice(0, env.stdio.read(chunk));
  }),

  /** The number of a stream, for `StreamHandle`. */
  openInput: op.acts([], t.uint32, (env) => {
    requireKind(env, 0, 'pipe', 'terminal');
    return env.resources.addHandle((id) => new InputResource(env, id, openInput()));
  }),
  setRawMode: op.acts([t.uint32, t.boolean], t.void, (env, id, isRaw) => {
    requireKind(env, 0, 'terminal');
    env.resources.get(id, InputResource).input.setRawMode(isRaw);
  }),

  terminalSize: op.reads([t.oneOf(1, 2)], t.array(t.number), (env, fd) => {
    requireKind(env, fd, 'terminal');
    return terminalSize(fd);
  }),
};
