/** The grammar of the `net` option's entries. */
import { type Host, parseHost } from './addresses.ts';

export interface HostRule {
  kind: 'connect' | 'listen' | 'dns';
  /** Undefined for `*`. */
  host: Host | undefined;
  coversSubdomains: boolean;
  /** Undefined for any port. */
  port: number | undefined;
}
export type Rule = HostRule | { kind: 'unix'; path: string };

/** Undefined if `entry` is not valid. */
export function parseEntry(entry: string): Rule | undefined {
  const [, kind = 'connect', target = ''] = /^(?:(listen|dns|unix):)?(.*)$/s.exec(entry) as string[];
  if (kind === 'unix') return /^(\/|\0|\\\\[.?]\\pipe\\)./.test(target) ? { kind, path: target } : undefined;
  // A bare number would otherwise be read as an IPv4 address.
  if (/^\d+$/.test(target)) return;
  const [, pattern = target, digits] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(target) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  const coversSubdomains = pattern.startsWith('*.');
  const host = pattern === '*' ? undefined : parseHost(coversSubdomains ? pattern.slice(2) : pattern);
  const isName = host !== undefined && host.bits === undefined;
  if (pattern !== '*' && host === undefined) return;
  if (coversSubdomains && !isName) return;
  if (port !== undefined && (port > 65_535 || kind === 'dns')) return;
  if (kind === 'listen' && isName && pattern !== 'localhost') return;
  return { kind: kind as HostRule['kind'], host, coversSubdomains, port };
}

/** Throws a `TypeError` that names `option` unless `entry` is a valid item of the `net` list. */
export function validateNetEntry(entry: unknown, option = 'net'): void {
  if (typeof entry === 'string' && parseEntry(entry) !== undefined) return;
  const forms =
    "'example.com', '*.example.com:443', '[::1]:80', 'listen:127.0.0.1:8080', 'listen:*', 'unix:/path' or 'dns:*'";
  const message = `Each entry of ${option} must have a form such as ${forms}. Received '${String(entry)}'`;
  throw Object.assign(new TypeError(message), { code: 'ERR_INVALID_ARG_VALUE' });
}
