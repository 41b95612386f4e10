import { t } from '../runtime/core/codecs.ts';
import { systemLookupService } from '../runtime/platform/machine.ts';
import { type Address, checkReverseLookup, lookUp } from '../runtime/policy/network.ts';
import { type Env, op } from './env.ts';

const REMEMBERED_NAMES = 256;
/** The host has one queue for the look-ups of all its guests, and cannot take anything off it. */
const CONCURRENT_LOOKUPS = 8;

/** What this guest's recent look-ups gave, newest last. A connection by name is checked against it. */
const recentAnswers = (env: Env) => env.keep('recentAnswers', () => new Map<string, Set<string>>());

const lookupQueue = () => ({ free: CONCURRENT_LOOKUPS, waiting: [] as (() => void)[] });

/** A look-up counts as a handle until it is answered. One that is still queued when its guest ends is never made. */
async function asHandle<T>(env: Env, work: () => Promise<T>): Promise<T> {
  const queue = env.state(lookupQueue);
  env.resources.takeHandle();
  if (queue.free > 0) queue.free--;
  else await new Promise<void>((resolve) => queue.waiting.push(resolve));
  try {
    return await work();
  } finally {
    env.resources.returnHandle();
    if (queue.waiting.length === 0) queue.free++;
    else if (env.ending === undefined) queue.waiting.shift()?.();
  }
}

function remember(env: Env, name: string, found: Address[]): void {
  const answers = recentAnswers(env);
  // Answers to overlapping look-ups may differ, and each is still to be connected to.
  const known = [...(answers.get(name) ?? [])].slice(-REMEMBERED_NAMES);
  answers.delete(name);
  answers.set(name, new Set([...known, ...found.map(({ address }) => address)]));
  if (answers.size > REMEMBERED_NAMES) answers.delete(answers.keys().next().value as string);
}

export const hasResolved = (env: Env, name: string, address: string): boolean =>
  recentAnswers(env).get(name)?.has(address) === true;

export const dns = {
  lookup: op.reads([t.path, t.oneOf(0, 4, 6), t.uint32], t.data<Address[]>(), undefined, (env, name, family, hints) =>
    asHandle(env, async () => {
      const found = await lookUp(env, name, { family, hints });
      if (env.grants.net !== true) remember(env, name, found);
      return found;
    }),
  ),
  lookupService: op.reads(
    [t.path, t.uint32],
    t.data<{ hostname: string; service: string }>(),
    undefined,
    (env, address, port) =>
      asHandle(env, () => {
        checkReverseLookup(env, address);
        return systemLookupService(address, port);
      }),
  ),
};
