import { t } from '../runtime/core/codecs.ts';
import { isStackOverflow } from '../runtime/core/errors.ts';
import { loadChunk } from '../runtime/platform/native.ts';
import type { CONVENTIONS, Meter } from '../runtime/webassembly/conventions.ts';
import type { Description } from '../runtime/webassembly/rewrite.ts';
import { affordPass } from './afford.ts';
import { type Env, op } from './env.ts';

/** The host's engine checks a module faster than this, and leaves compiling each function until it is called. */
const NS_PER_BYTE = 20;

/** An instance is full of cycles, so one that was dropped holds its memory until the next collection. */
function makeRoom(env: Env, bytes: number): void {
  if (bytes > env.budget.availableBytes) env.engine.collectGarbage();
  if (bytes > env.budget.availableBytes) env.state(linksOf).makeRoom(bytes);
}

function meterOf(env: Env): Meter {
  const { budget } = env;
  return {
    checkTime: () => budget.checkTime(),
    affordPass: (bytes) => affordPass(budget, bytes, NS_PER_BYTE),
    require(bytes) {
      makeRoom(env, bytes);
      budget.require(bytes);
    },
  };
}

function linksOf({ engine, budget }: Env) {
  return new (loadChunk('webassembly').Links)({ engine, budget, isStackOverflow });
}

/** Addresses are in the guest's own memory, which is all that a module can reach whatever they are. */
export const webassembly = {
  conventions: op.pure([], t.data<typeof CONVENTIONS>(), () => loadChunk('webassembly').CONVENTIONS),
  /** A string says why the module is refused. */
  compile: op.pure([t.bytes], t.data<string | { description: Description; hint: number }>(), (env, source) => {
    try {
      const { description, hint } = loadChunk('webassembly').compile(source, env.state(meterOf));
      return { description, hint };
    } catch (error) {
      if (error instanceof WebAssembly.CompileError) return error.message;
      throw error;
    }
  }),
  nextNumber: op.guest([t.uint32], t.uint32, (env, last) => env.state(linksOf).nextNumber(last)),
  link: op.guest(
    [t.uint32, t.bytes, t.uint32, t.uint32, t.uint32],
    t.void,
    (env, number, source, hint, context, span) => {
      const compiled = loadChunk('webassembly').compile(source, env.state(meterOf), hint);
      env.state(linksOf).link(number, compiled, context, span);
    },
  ),
  enter: op.guest([t.uint32, t.uint32, t.uint32], t.optional(t.string), (env, number, index, entry) =>
    env.state(linksOf).enter(number, index, entry),
  ),
  /** From where to where the running frames lie, in room. */
  frames: op.guest([], t.array(t.number), (env) => env.state(linksOf).frames),
  makeRoom: op.guest([t.number], t.void, makeRoom),
  addressOf: op.guest([t.guest], t.uint32, ({ engine }, value) => engine.neighbours.addressOf(value)),
  pin: op.guest([t.guest, t.boolean], t.void, ({ engine }, buffer, isPinned) =>
    engine.neighbours.pin(buffer, isPinned),
  ),
};
