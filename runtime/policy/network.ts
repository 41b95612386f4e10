/** What a guest may connect to, listen on and look up. Every check comes before the first packet. */
import { systemLookup } from '#platform/dns';
import { type Host, isLoopback, isPublic, parseHost } from './addresses.ts';
import { accessDenied, type Grants } from './grants.ts';
import { type HostRule, parseEntry, type Rule } from './network-entries.ts';

export { validateNetEntry } from './network-entries.ts';

/** An embedder's resolver: the IP addresses of a name, or none. */
export type Lookup = (hostname: string) => readonly string[] | Promise<readonly string[]>;

/** An `Env` is one. */
export interface NetworkAccess {
  readonly grants: Pick<Grants, 'net' | 'grantedBy'>;
  readonly lookup?: Lookup | undefined;
}

export interface Address {
  address: string;
  family: 4 | 6;
}

export interface LookupOptions {
  family?: 0 | 4 | 6;
  hints?: number;
}

const parsedLists = new WeakMap<readonly string[], Rule[]>();

function rulesOf(entries: readonly string[]): Rule[] {
  if (!parsedLists.has(entries))
    parsedLists.set(
      entries,
      entries.flatMap((entry) => parseEntry(entry) ?? []),
    );
  return parsedLists.get(entries) as Rule[];
}

/** With no `port`, the rules for any port. */
function select(entries: readonly string[], kind: HostRule['kind'], port?: number): HostRule[] {
  const ofKind = rulesOf(entries).filter((rule): rule is HostRule => rule.kind === kind);
  return ofKind.filter((rule) => port === undefined || (rule.port ?? port) === port);
}

function coversName({ host, coversSubdomains }: HostRule, name: Host): boolean {
  return host === undefined || (coversSubdomains ? name.text.endsWith(`.${host.text}`) : name.text === host.text);
}

function listsAddress({ host, coversSubdomains }: HostRule, bits: bigint): boolean {
  return host?.bits === bits || (host?.text === 'localhost' && !coversSubdomains && isLoopback(bits));
}

/** `name` is the address itself, or a name that is known to resolve to it. */
function mayReach(rules: HostRule[], name: Host, address: string): boolean {
  const bits = parseHost(address)?.bits;
  if (bits === undefined) return false;
  return rules.some((rule) => listsAddress(rule, bits) || (isPublic(bits) && coversName(rule, name)));
}

const mayBind = (rules: HostRule[], bits: bigint | undefined): boolean =>
  bits !== undefined && rules.some((rule) => rule.host === undefined || listsAddress(rule, bits));

const toAddress = (address: string): Address => ({ address, family: address.includes(':') ? 6 : 4 });
const endpoint = (host: string, port: number) => `${/^(?!\[).*:/.test(host) ? `[${host}]` : host}:${port}`;
const denied = ({ grants }: NetworkAccess, resource: string) => accessDenied(grants, 'Net', resource.slice(0, 300));

async function resolve({ lookup }: NetworkAccess, name: string, options: LookupOptions): Promise<Address[]> {
  if (lookup === undefined) return systemLookup(name, options);
  const found = (await lookup(name))
    .flatMap((text) => parseHost(text) ?? [])
    .flatMap((host) => (host.bits === undefined ? [] : toAddress(host.text)))
    .filter(({ family }) => family === (options.family || family));
  if (found.length > 0) return found;
  const fields = { errno: -3008, code: 'ENOTFOUND', syscall: 'getaddrinfo', hostname: name };
  throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), fields);
}

/**
 * The addresses at which a guest may reach `host` (a name, or an address with or without brackets) on `port`: never
 * none. Connect to these and do not resolve the name again, since it may then give another answer.
 */
export async function resolveForConnect(access: NetworkAccess, host: string, port: number): Promise<Address[]> {
  const { net } = access.grants;
  const parsed = parseHost(host);
  const find = async (name: string) =>
    parsed?.bits === undefined ? resolve(access, name, {}) : [toAddress(parsed.text)];
  if (net === true) return find(host);
  const rules = select(net, 'connect', port);
  const found = parsed !== undefined && mayResolve(rules, parsed) ? await find(parsed.text) : [];
  const allowed = found.filter(({ address }) => mayReach(rules, parsed as Host, address));
  if (allowed.length === 0) throw denied(access, endpoint(host, port));
  return allowed;
}

/** The part of `resolveForConnect` that needs no look-up. It is all that can be checked when another party connects. */
export function checkName(access: NetworkAccess, host: string, port: number): void {
  const { net } = access.grants;
  if (net === true) return;
  const name = parseHost(host);
  const rules = select(net, 'connect', port);
  if (name && (name.bits === undefined ? mayResolve(rules, name) : mayReach(rules, name, name.text))) return;
  throw denied(access, endpoint(host, port));
}

const mayResolve = (rules: HostRule[], name: Host): boolean =>
  name.bits !== undefined ||
  rules.some((rule) => (name.text === 'localhost' ? isForLoopback(rule) : coversName(rule, name)));

function isForLoopback({ host, kind }: HostRule): boolean {
  if (host === undefined) return kind === 'listen';
  return host.bits === undefined ? host.text === 'localhost' : isLoopback(host.bits);
}

/** What `dns.lookup` may tell a guest. Without a `dns:` entry, that is only addresses which it could go on to use. */
export async function lookUp(access: NetworkAccess, host: string, options: LookupOptions): Promise<Address[]> {
  const { net } = access.grants;
  if (net === true) return resolve(access, host, options);
  const name = parseHost(host);
  if (name === undefined) throw denied(access, host);
  if (select(net, 'dns').some((rule) => coversName(rule, name))) return resolve(access, name.text, options);
  const isLocal = name.text === 'localhost';
  const connectRules = select(net, 'connect');
  const listenRules = isLocal ? select(net, 'listen') : [];
  const isListed = [...connectRules, ...listenRules].some((rule) =>
    isLocal ? isForLoopback(rule) : coversName(rule, name),
  );
  const allowed = (isListed ? await resolve(access, name.text, options) : []).filter(
    ({ address }) => mayReach(connectRules, name, address) || mayBind(listenRules, parseHost(address)?.bits),
  );
  if (allowed.length === 0) throw denied(access, host);
  return allowed;
}

/**
 * Checks a connection to `address`, and gives the spelling of it that was checked. `resolvedFrom` is a name that the
 * host, not the guest, has seen resolve to it.
 */
export function checkConnect(access: NetworkAccess, address: string, port: number, resolvedFrom = address): string {
  const { net } = access.grants;
  if (net === true) return address;
  const name = parseHost(resolvedFrom);
  if (name && mayReach(select(net, 'connect', port), name, address)) return (parseHost(address) as Host).text;
  throw denied(access, endpoint(resolvedFrom, port));
}

/** Checks binding to a local address, and gives the spelling that was checked. Undefined means every address. */
export function checkListen(access: NetworkAccess, address: string | undefined, port: number): string | undefined {
  const { net } = access.grants;
  if (net === true) return address;
  const rules = select(net, 'listen', port);
  const spellings = address === undefined ? ['::', '0.0.0.0'] : [address];
  const host = spellings.map(parseHost).find((each) => mayBind(rules, each?.bits));
  if (host === undefined) throw denied(access, `listen:${endpoint(address ?? '*', port)}`);
  return address === undefined && host.text === '::' ? undefined : host.text;
}

/** Checks connecting to or listening on a Unix socket or named pipe. `path` is absolute, and is a path of the host. */
export function checkSocketPath(access: NetworkAccess, path: string): void {
  const { net } = access.grants;
  if (net === true || rulesOf(net).some((rule) => rule.kind === 'unix' && rule.path === path)) return;
  throw denied(access, `unix:${path}`);
}

/** Checks asking the system's name servers for any record of `host`, and gives the spelling that was checked. */
export function checkQuery(access: NetworkAccess, host: string): string {
  const { net } = access.grants;
  if (net === true) return host;
  const name = parseHost(host);
  if (name && select(net, 'dns').some((rule) => coversName(rule, name))) return name.text;
  throw denied(access, `dns:${host}`);
}

/** A reverse look-up can name any machine, so it takes the widest grant. */
export function checkReverseLookup(access: NetworkAccess, address: string): void {
  const { net } = access.grants;
  if (net !== true && !select(net, 'dns').some((rule) => rule.host === undefined))
    throw denied(access, `dns:${address}`);
}
