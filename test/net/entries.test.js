// The policy's decisions alone. Nothing here opens a socket, so any address can be named.
import { BlockList } from 'node:net';
import { describe, expect, test } from 'vitest';
import { isPublic, parseHost } from '../../runtime/policy/addresses.ts';
import { checkConnect, checkListen, resolveForConnect, validateNetEntry } from '../../runtime/policy/network.ts';
import { seeded } from '../support/values.js';

const PUBLIC = '93.184.216.34';
const access = (net, answers = [PUBLIC]) => ({ grants: { net, grantedBy: 'options' }, lookup: () => answers });

function allows(check) {
  try {
    check();
    return true;
  } catch (error) {
    expect(error.code).toBe('ERR_ACCESS_DENIED');
    return false;
  }
}

const reachable = (net, host, port, answers) =>
  resolveForConnect(access(net, answers), host, port).then(
    (found) => found.map(({ address }) => address),
    (error) => error.code,
  );

describe('entries', () => {
  test.each([
    ...['example.com', 'EXAMPLE.com.', 'bücher.example', 'example.com:443', '*.example.com', '*.example.com:80', '*'],
    ...['*:443', '10.0.0.1', '10.0.0.1:80', '::1', '[::1]', '[::1]:80', 'localhost', 'listen:*', 'listen:*:80'],
    ...['listen:localhost:80', 'listen:[::1]', 'unix:/run/app.sock', 'dns:*', 'dns:*.example.com'],
  ])('%s is valid', (entry) => expect(() => validateNetEntry(entry)).not.toThrow());

  test.each([
    ...['', ' ', '80', 'listen:80', 'https://example.com', 'example.com/path', 'user@example.com', 'example.com:'],
    ...['example.com:65536', 'example.com:http', '*example.com', 'a.*.com', '*.', '*.10.0.0.1', '10.0.0.0/8', 'a..b'],
    ...['listen:example.com', 'unix:relative', 'dns:example.com:53', 'example.com\n', 'fe80::1%eth0', 7, null],
  ])('%j is refused by name', (entry) => expect(() => validateNetEntry(entry)).toThrow(/Each entry of net/));

  test.each([
    ['example.com', 'Example.COM.', 1, true],
    ['example.com', 'www.example.com', 80, false],
    ['example.com:443', 'example.com', 443, true],
    ['example.com:443', 'example.com', 80, false],
    ['*.example.com', 'a.b.example.com', 80, true],
    ['*.example.com', 'example.com', 80, false],
    ['*.example.com', 'badexample.com', 80, false],
    ['*.example.com', 'a.example.com.evil.test', 80, false],
    ['bücher.example', 'xn--bcher-kva.example', 80, true],
    ['example.com', PUBLIC, 80, false],
    ['*:443', 'anything.test', 443, true],
    ['*:443', PUBLIC, 443, true],
    ['listen:*', 'example.com', 80, false],
    ['dns:*', 'example.com', 80, false],
  ])('%s lets %s:%d through: %s', async (entry, host, port, isAllowed) => {
    expect(await reachable([entry], host, port)).toEqual(isAllowed ? [PUBLIC] : 'ERR_ACCESS_DENIED');
  });

  test.each([
    ['listen:*', undefined, 80, true],
    ['listen:*:80', '127.0.0.1', 81, false],
    ['listen:*:80', '127.0.0.1', 0, false],
    ['listen:localhost', '::1', 80, true],
    ['listen:localhost', undefined, 80, false],
    ['listen:127.0.0.1', '0.0.0.0', 80, false],
    ['*', '127.0.0.1', 80, false],
  ])('%s lets a server bind %s:%d: %s', (entry, address, port, isAllowed) => {
    expect(allows(() => checkListen(access([entry]), address, port))).toBe(isAllowed);
  });
});

describe('addresses that are not public', () => {
  test.each([
    ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '10.1.2.3', '172.31.0.1', '192.168.0.1', '169.254.1.1', '100.64.0.1'],
    ...['224.0.0.1', '255.255.255.255', '::1', '::', 'fe80::1', 'fd00::1', 'ff02::1', '::ffff:10.0.0.1', '::10.0.0.1'],
    ...['64:ff9b::10.0.0.1', '2002:a00:1::'],
  ])('%s is reached only if it is listed itself, for that port', async (address) => {
    const { text } = parseHost(address);
    const entry = text.includes(':') ? `[${text}]` : text;
    expect(await reachable(['*', 'api.test'], 'api.test', 80, [address])).toBe('ERR_ACCESS_DENIED');
    expect(await reachable(['*'], address, 80)).toBe('ERR_ACCESS_DENIED');
    expect(await reachable(['api.test', `${entry}:81`], 'api.test', 80, [address])).toBe('ERR_ACCESS_DENIED');
    expect(await reachable(['api.test'], 'api.test', 80, [address, PUBLIC])).toEqual([PUBLIC]);
    expect(await reachable(['api.test', entry], 'api.test', 80, [address])).toEqual([text]);
  });

  test('every spelling of an IPv4 address gets the same answer', () => {
    const { below, pick } = seeded(5);
    const inner = new BlockList();
    for (const range of [
      '0.0.0.0/8',
      '10.0.0.0/8',
      '127.0.0.0/8',
      '169.254.0.0/16',
      '172.16.0.0/12',
      '192.168.0.0/16',
    ]) {
      inner.addSubnet(range.split('/')[0], Number(range.split('/')[1]));
    }
    for (let round = 0; round < 500; round++) {
      const bytes = [
        pick([0, 8, 10, 127, 169, 172, 192, below(256)]),
        pick([16, 168, 254, below(256)]),
        below(256),
        below(256),
      ];
      const plain = bytes.join('.');
      const number = Buffer.from(bytes).readUInt32BE();
      const groups = `${(number >>> 16).toString(16)}:${(number & 0xffff).toString(16)}`;
      const octal = bytes.map((byte) => `0${byte.toString(8)}`).join('.');
      const spellings = [
        `${number}`,
        `0x${number.toString(16)}`,
        octal,
        `${bytes[0]}.${number & 0xffffff}`,
        `${plain}.`,
      ];
      const isOpen = isPublic(parseHost(plain).bits);
      if (inner.check(plain)) expect(isOpen).toBe(false);
      for (const spelling of [...spellings, `::ffff:${plain}`, `[0:0:0:0:0:FFFF:${groups}]`]) {
        expect(checkConnect(access([plain]), spelling, 80)).toBe(plain);
        expect(allows(() => checkConnect(access(['*']), spelling, 80))).toBe(isOpen);
      }
    }
  });
});

test('random lists allow what one of their entries allows, and no more', async () => {
  const { below, pick } = seeded(6);
  const name = () =>
    [...Array.from({ length: below(3) }, () => pick(['a', 'b', 'ab'])), pick(['test', 'atest'])].join('.');
  let allowed = 0;
  for (let round = 0; round < 1500; round++) {
    const rules = Array.from({ length: below(5) }, () => ({ star: below(2), base: name(), port: pick([0, 80, 443]) }));
    const entries = rules.map(({ star, base, port }) => `${star ? '*.' : ''}${base}${port ? `:${port}` : ''}`);
    const [host, port] = [name(), pick([80, 443, 8080])];
    const labels = host.split('.');
    const parents = labels.map((_, index) => labels.slice(index + 1).join('.'));
    const expected = rules.some(
      (rule) => (rule.star ? parents : [host]).includes(rule.base) && [0, port].includes(rule.port),
    );
    const outcome = await reachable(entries, pick([host, host.toUpperCase(), `${host}.`]), port);
    expect(outcome, `${entries} for ${host}:${port}`).toEqual(expected ? [PUBLIC] : 'ERR_ACCESS_DENIED');
    allowed += expected;
  }
  expect(allowed).toBeGreaterThan(100);
});
