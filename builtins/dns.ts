import { systemLookupService } from '#platform/dns';
import { t } from '../runtime/core/codecs.ts';
import { type Address, checkReverseLookup, lookUp } from '../runtime/policy/network.ts';
import { asyncOp, type Env } from './env.ts';

const REMEMBERED_NAMES = 256;

/** What this guest's recent look-ups gave, newest last. A connection by name is checked against it. */
const recentAnswers = () => new Map<string, Set<string>>();

/** A look-up occupies one of the host's threads, so it counts as a handle while it runs. */
async function asHandle<T>(env: Env, work: () => Promise<T>): Promise<T> {
  env.resources.takeHandle();
  try {
    return await work();
  } finally {
    env.resources.returnHandle();
  }
}

function remember(env: Env, name: string, found: Address[]): void {
  const answers = env.state(recentAnswers);
  // Answers to overlapping look-ups may differ, and each is still to be connected to.
  const known = [...(answers.get(name) ?? [])].slice(-REMEMBERED_NAMES);
  answers.delete(name);
  answers.set(name, new Set([...known, ...found.map(({ address }) => address)]));
  if (answers.size > REMEMBERED_NAMES) answers.delete(answers.keys().next().value as string);
}

export const hasResolved = (env: Env, name: string, address: string): boolean =>
  env.state(recentAnswers).get(name)?.has(address) === true;

export const dns = {
  lookup: asyncOp([t.path, t.oneOf(0, 4, 6), t.uint32], t.data<Address[]>(), (env, name, family, hints) =>
    asHandle(env, async () => {
      const found = await lookUp(env, name, { family, hints });
      if (env.grants.net !== true) remember(env, name, found);
      return found;
    }),
  ),
  lookupService: asyncOp([t.path, t.uint32], t.data<{ hostname: string; service: string }>(), (env, address, port) =>
    asHandle(env, () => {
      checkReverseLookup(env, address);
      return systemLookupService(address, port);
    }),
  ),
};
