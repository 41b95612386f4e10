import type { Budget } from '../runtime/core/budget.ts';
import { t } from '../runtime/core/codecs.ts';
import type { Resource } from '../runtime/core/resources.ts';
import { http2Constants } from '../runtime/platform/machine.ts';
import { op } from './env.ts';
import { FACTS } from './http/head.ts';
import { HttpParser, type ParserOptions, type Step } from './http/parser.ts';
import { isFieldText, isToken, METHODS } from './http/syntax.ts';

const PARSER_BYTES = 512;
/** One call reads no more than this, which bounds its time and the memory that it takes before being charged. */
const MAX_STEP_BYTES = 128 * 1024;

class MeteredParser implements Resource {
  readonly parser: HttpParser;
  readonly #budget: Budget;
  #heldBytes = 0;

  constructor(budget: Budget, options: ParserOptions) {
    budget.charge(PARSER_BYTES);
    this.#budget = budget;
    this.parser = new HttpParser(options);
  }

  next(bytes: Uint8Array, offset: number, requestMethod: string): Step {
    const window = bytes.length - offset > MAX_STEP_BYTES ? bytes.subarray(0, offset + MAX_STEP_BYTES) : bytes;
    const step = this.parser.next(window, offset, requestMethod);
    const growth = this.parser.heldBytes - this.#heldBytes;
    if (growth !== 0) this.#budget.charge(growth);
    this.#heldBytes += growth;
    return step;
  }

  close(): void {
    this.#budget.refund(PARSER_BYTES + this.#heldBytes);
  }
}

export const http = {
  constants: op.pure([], t.data<{ METHODS: string[]; FACTS: typeof FACTS }>(), () => ({ METHODS, FACTS })),
  http2Constants: op.pure([], t.data<object>(), http2Constants),
  createParser: op.pure([t.boolean, t.number, t.boolean], t.uint32, (env, isRequest, maxHeaderSize, isLenient) =>
    env.resources.add(
      new MeteredParser(env.budget, {
        isRequest,
        maxHeaderSize: Math.max(Math.trunc(maxHeaderSize) || 0, 0),
        isLenient,
      }),
    ),
  ),
  next: op.pure([t.uint32, t.bytes, t.uint32, t.string], t.data<Step>(), (env, id, bytes, offset, requestMethod) =>
    env.resources.get(id, MeteredParser).next(bytes, offset, requestMethod),
  ),
  atEnd: op.pure([t.uint32], t.string, (env, id) => env.resources.get(id, MeteredParser).parser.atEnd),
  isToken: op.pure([t.string], t.boolean, (_, text) => isToken(text)),
  isFieldText: op.pure([t.string], t.boolean, (_, text) => isFieldText(text)),
};
