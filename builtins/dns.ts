import { type HostType, t } from '../runtime/core/codecs.ts';
import { errorData, unsupported } from '../runtime/core/errors.ts';
import { askNameServers, systemLookupService, systemNameServers } from '../runtime/platform/machine.ts';
import { requireGrant } from '../runtime/policy/grants.ts';
import { type Address, checkQuery, checkReverseLookup, lookUp } from '../runtime/policy/network.ts';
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

const RECORD_KINDS = '4 6 Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ');
const question = t.record({
  method: t.oneOf('reverse', ...RECORD_KINDS.map((kind) => `resolve${kind}`)),
  name: t.path,
  ttl: t.boolean,
  timeout: t.int32,
  tries: t.int32,
  maxTimeout: t.optional(t.uint32),
  servers: t.optional(t.array(t.path)),
  localAddresses: t.optional(t.array(t.path)),
});

function startQuery(env: Env, asked: HostType<typeof question>): number {
  let { name } = asked;
  // The host's native code would read whatever bytes a server of the guest's choosing sent it.
  if (asked.servers ?? asked.localAddresses) requireGrant(env.grants, 'System', "a resolver's own servers");
  if (asked.method === 'reverse') checkReverseLookup(env, name);
  else name = checkQuery(env, name);
  if (env.lookup !== undefined) throw unsupported(`With the lookup option, dns.${asked.method}()`);
  const id = env.resources.addHandle((id) => {
    const { answer, cancel } = askNameServers({ ...asked, name });
    answer.then(
      (records) => env.emit(id, undefined, records),
      (error) => env.emit(id, errorData(error)),
    );
    return { close: cancel };
  });
  env.resources.keepAlive(id, true);
  return id;
}

export const dns = {
  /** The resource emits an error or the records, once. Closing it cancels the query. */
  query: op.acts([question], t.uint32, startQuery),
  servers: op.reads([], t.array(t.string), (env) => (env.grants.system ? systemNameServers() : [])),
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
