/** Host names and IP addresses, reduced to one spelling each so that no disguise gets past a comparison. */

export interface Host {
  /** A lower-case ASCII name with no final dot, dotted IPv4, or compressed IPv6 with no brackets. */
  text: string;
  /** For an address, its 128 bits, with IPv4 in its mapped form. */
  bits?: bigint;
}

const MAPPED_IPV4 = 0xffffn << 32n;
const IPV4_BITS = 0xffff_ffffn;
const MAX_HOST_LENGTH = 254;

function fromIPv6(text: string): Host {
  const [head = [], tail = []] = text.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  const bits = BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
  if ((bits & ~IPV4_BITS) !== MAPPED_IPV4) return { text, bits };
  return { text: [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 255n).join('.'), bits };
}

/** Undefined if `text` is neither a name nor an address. Forms such as `127.1` and `0x7f000001` are addresses. */
export function parseHost(text: string): Host | undefined {
  const bare = text.replace(/^\[(.*:.*)\]$/, '$1');
  const isIPv6 = /^[\da-f.]*:[\da-f:.]+$/i.test(bare.slice(0, MAX_HOST_LENGTH + 1));
  if (bare.length > MAX_HOST_LENGTH || /[\0- %/\\?#@[\]]/.test(bare) || (!isIPv6 && bare.includes(':'))) return;
  const url = `http://${isIPv6 ? `[${bare}]` : bare}`;
  if (!URL.canParse(url)) return;
  const { hostname } = new URL(url);
  if (isIPv6) return fromIPv6(hostname.slice(1, -1));
  if (/^(\d+\.){3}\d+$/.test(hostname)) {
    return { text: hostname, bits: hostname.split('.').reduce((bits, part) => (bits << 8n) | BigInt(part), 0xffffn) };
  }
  return /^([\w-]+\.)*[\w-]+\.?$/.test(hostname) ? { text: hostname.replace(/\.$/, '') } : undefined;
}

function inRanges(...ranges: string[]): (bits: bigint) => boolean {
  let parsed: (readonly [bigint, bigint])[] | undefined;
  return (bits) => {
    parsed ??= ranges.map((range) => {
      const [address, length] = range.split('/') as [string, string];
      return [parseHost(address)?.bits as bigint, BigInt((address.includes(':') ? 128 : 32) - Number(length))] as const;
    });
    return parsed.some(([start, hostBits]) => bits >> hostBits === start >> hostBits);
  };
}

export const isLoopback = inRanges('127.0.0.0/8', '::1/128');

const isTranslatedIPv4 = inRanges('64:ff9b::/96');
const isAllocated = inRanges('0.0.0.0/0', '2000::/3');
/** IANA's special-purpose ranges that are not globally reachable, multicast, and tunnels that carry IPv4. */
const isSpecial = inRanges(
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.0.0.0/24'],
  ...['192.0.2.0/24', '192.88.99.0/24', '192.168.0.0/16', '198.18.0.0/15', '198.51.100.0/24', '203.0.113.0/24'],
  ...['224.0.0.0/3', '2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'],
);

/** Whether an address is on the open internet, and so not on the host or its private networks. */
export function isPublic(bits: bigint): boolean {
  if (isTranslatedIPv4(bits)) return isPublic(MAPPED_IPV4 | (bits & IPV4_BITS));
  return isAllocated(bits) && !isSpecial(bits);
}
