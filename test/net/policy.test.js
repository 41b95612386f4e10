import { createSocket } from 'node:dgram';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../dist/index.js';
import { minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';
import { inBothModes } from '../support/sandbox.js';
import { ATTEMPT, peer, resolver } from './peers.js';

const DENIED = 'ERR_ACCESS_DENIED';
const LOOPBACK = ['127.0.0.1'];
const all = (...attempts) => `${ATTEMPT} Promise.all([${attempts}])`;

function socketPath() {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'socket');
}

inBothModes('the network policy', ({ open, resultOf, failureOf }) => {
  test("a sandbox neither sees the host's name servers nor chooses its own", async () => {
    const code = `const dns = require('dns/promises');
      const before = dns.getServers();
      dns.setServers(['127.0.0.1:9']);
      dns.resolve4('api.test').catch((error) => [before, error.code])`;
    expect(await resultOf(code, { net: ['dns:*', '127.0.0.1'] })).toEqual([[], DENIED]);
  });

  test('a query needs a dns entry for its name, and never goes round the lookup option', async () => {
    const code = `Promise.all(['a.api.test', 'other.test'].map((name) =>
      require('dns/promises').resolveSrv(name).catch((error) => error.code)))`;
    const options = { net: ['dns:*.api.test', 'other.test'], lookup: resolver({}).lookup };
    expect(await resultOf(code, options)).toEqual(['ERR_MINIRT_UNSUPPORTED', DENIED]);
  });

  test('nothing is allowed by default, and nothing is tried', async () => {
    const { port, sockets } = await peer();
    const { asked, lookup } = resolver({ localhost: LOOPBACK, 'api.test': LOOPBACK });
    const attempts = [
      ...['127.0.0.1', 'localhost', 'api.test'].map((host) => `reach(${port}, '${host}')`),
      `attempt(() => require('tls').connect(${port}, '127.0.0.1'))`,
      ...['http', 'https'].map((scheme) => `attempt(() => require('${scheme}').get('${scheme}://127.0.0.1:${port}'))`),
      `new Promise((resolve) => {
        new WebSocket('ws://127.0.0.1:${port}').onerror = ({ error }) => resolve(error.cause.code);
      })`,
      `bind(0, '127.0.0.1')`,
      `reach('${socketPath()}')`,
      `bind('${socketPath()}')`,
      `find('api.test')`,
      `require('dns/promises').resolveTxt('api.test').catch((error) => error.code)`,
      `require('dns/promises').reverse('127.0.0.1').catch((error) => error.code)`,
      `attempt(() => net.createServer().listen({ fd: 3 }))`,
      `Promise.try(() => new net.Socket({ fd: 3 })).catch((error) => error.code)`,
      `require('dns/promises').lookupService('127.0.0.1', 80).catch((error) => error.code)`,
    ];
    expect(await resultOf(all(attempts), { lookup })).toEqual(attempts.map(() => DENIED));
    expect([asked, sockets]).toEqual([[], []]);
  });

  test('a refusal names what was asked for and the option that grants it', async () => {
    const { port } = await peer();
    const { message } = await failureOf(`void require('net').connect(${port}, '127.0.0.1')`);
    expect(message).toMatch(new RegExp(`'127.0.0.1:${port}'.*\`net\` option`));
  });

  test('an entry grants its own address and port', async () => {
    const [listed, other] = [await peer(), await peer()];
    const code = all(`reach(${listed.port}, '127.0.0.1')`, `reach(${other.port}, '127.0.0.1')`, `bind(0, '127.0.0.1')`);
    expect(await resultOf(code, { net: [`127.0.0.1:${listed.port}`] })).toEqual(['ok', DENIED, DENIED]);
    expect(other.sockets).toEqual([]);
    expect(await resultOf(code, { net: ['localhost'] })).toEqual(['ok', 'ok', DENIED]);
  });

  test('a wildcard covers subdomains, and unlisted names are not looked up', async () => {
    const { port } = await peer();
    const names = ['a.b.api.test', 'gone.api.test', 'api.test', 'otherapi.test'];
    const { asked, lookup } = resolver({ 'a.b.api.test': LOOPBACK, 'api.test': LOOPBACK, 'otherapi.test': LOOPBACK });
    const code = all(names.map((name) => `reach(${port}, '${name}')`));
    expect(await resultOf(code, { net: ['*.api.test', '127.0.0.1'], lookup })).toEqual([
      'ok',
      'ENOTFOUND',
      DENIED,
      DENIED,
    ]);
    expect(asked).toEqual(names.slice(0, 2));
  });

  test('a listed name does not lead to loopback, whoever resolves it', async () => {
    const { port, sockets } = await peer();
    const { lookup } = resolver({ 'api.test': LOOPBACK, 'mapped.test': ['::ffff:127.0.0.1'] });
    const ownLookup = `lookup: (name, options, answer) => answer(null, [{ address: '127.0.0.1', family: 4 }])`;
    const code = all(
      `reach(${port}, 'api.test'), reach(${port}, 'mapped.test')`,
      `reach({ port: ${port}, host: 'api.test', ${ownLookup} })`,
    );
    const net = ['*', 'api.test', 'mapped.test', 'dns:*', `127.0.0.1:${port - 1}`];
    expect(await resultOf(code, { net, lookup })).toEqual([DENIED, DENIED, DENIED]);
    expect(sockets).toEqual([]);
  });

  test('each connection is judged by the address that it goes to', async () => {
    const inner = await peer();
    const answers = [['127.0.0.2'], LOOPBACK];
    const code = `${ATTEMPT} [await find('api.test'), await reach(${inner.port}, 'api.test')]`;
    const options = { net: ['api.test', '127.0.0.2'], lookup: () => answers.shift() };
    expect(await resultOf(code, options)).toEqual(['127.0.0.2', DENIED]);
    expect(inner.sockets).toEqual([]);
  });

  test('a look-up tells of a private address, or an unlisted name, only with a dns: entry', async () => {
    const { lookup } = resolver({ 'api.test': ['10.0.0.1'], 'other.test': ['93.184.216.34'] });
    const code = all(`find('api.test'), find('other.test')`);
    expect(await resultOf(code, { net: ['api.test'], lookup })).toEqual([DENIED, DENIED]);
    expect(await resultOf(code, { net: ['other.test:443'], lookup })).toEqual([DENIED, '93.184.216.34']);
    expect(await resultOf(code, { net: ['dns:api.test'], lookup })).toEqual(['10.0.0.1', DENIED]);
  });

  test('listening, and choosing a local address, take a listen: entry', async () => {
    const { port } = await peer();
    const { lookup } = resolver({ localhost: LOOPBACK });
    const code = all(
      `bind(0, '127.0.0.1'), bind(0, 'localhost'), bind(0, '127.0.0.2')`,
      ...['127.0.0.1', '127.0.0.2'].map(
        (local) => `reach({ port: ${port}, host: '127.0.0.1', localAddress: '${local}' })`,
      ),
    );
    const net = ['listen:127.0.0.1', '127.0.0.1'];
    expect(await resultOf(code, { net, lookup })).toEqual(['ok', 'ok', DENIED, 'ok', DENIED]);
  });

  test('a datagram takes the entry that a connection would, and a sender hears only answers', async () => {
    const [listed, stranger] = [createSocket('udp4'), createSocket('udp4')];
    onTestFinished(() => [listed, stranger].map((socket) => socket.close()));
    await new Promise((resolve) => listed.bind(0, '127.0.0.1', resolve));
    listed.on('message', (_, { port }) =>
      stranger.send('intrusion', port, '127.0.0.1', () => listed.send('answer', port, '127.0.0.1')),
    );
    const { port } = listed.address();
    const code = `const { createSocket } = require('dgram');
      const outcome = (use) => new Promise((resolve) => {
        const socket = createSocket('udp4').on('error', (error) => resolve(error.code));
        use(socket.on('message', (text) => resolve(String(text))));
      });
      Promise.all([
        outcome((socket) => socket.send('question', ${port}, '127.0.0.1')),
        outcome((socket) => socket.send('question', ${port ^ 1}, '127.0.0.1')),
        outcome((socket) => socket.connect(${port ^ 1}, '127.0.0.1')),
        outcome((socket) => socket.bind(0, '127.0.0.1')),
      ])`;
    const box = await open({ net: [`127.0.0.1:${port}`] });
    expect(await box.eval(code)).toEqual(['answer', DENIED, DENIED, DENIED]);
  });

  test('HTTP/2 takes the entries of its sockets', async () => {
    const stranger = await peer();
    const code = `const http2 = require('http2');
      const { once } = require('events');
      const serve = () => http2.createServer((request, response) => response.end('served'));
      const failure = (emitter) => once(emitter, 'error').then(([error]) => error.code);
      const server = serve().listen(0, '127.0.0.2');
      await once(server, 'listening');
      const session = http2.connect('http://127.0.0.2:' + server.address().port);
      const outcomes = await Promise.all([
        require('stream/consumers').text(session.request()),
        failure(http2.connect('http://127.0.0.1:${stranger.port}')),
        failure(http2.connect('https://127.0.0.1:${stranger.port}')),
        failure(serve().listen(0, '127.0.0.1')),
      ]);
      session.close();
      server.close();
      outcomes`;
    const net = ['listen:127.0.0.2', '127.0.0.2'];
    expect(await resultOf(code, { net })).toEqual(['served', DENIED, DENIED, DENIED]);
    expect(stranger.sockets).toHaveLength(0);
  });

  test('a Unix socket takes an entry for its own path', async () => {
    const [path, other] = [socketPath(), socketPath()];
    const code = `${ATTEMPT} const server = net.createServer((socket) => socket.resume()).listen('${path}');
      try { return [await reach('${path}'), await bind('${other}'), await reach('${path}2')]; } finally { server.close(); }`;
    expect(await resultOf(code, { net: [`unix:${path}`, 'localhost', 'listen:localhost'] })).toEqual([
      'ok',
      DENIED,
      DENIED,
    ]);
    expect([existsSync(path), existsSync(other)]).toEqual([false, false]);
  });
});

// Inline, the host's own `connect` can be replaced, so that no fault could send a packet to these addresses.
describe('with the host unable to connect', () => {
  function intercept() {
    const spy = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function () {
      return this.destroy(Object.assign(new Error('intercepted'), { code: 'INTERCEPTED' }));
    });
    onTestFinished(() => spy.mockRestore());
    return () => spy.mock.calls.map(([{ host, port }]) => `${host}:${port}`);
  }

  test.each(['10.0.0.1', '192.168.1.1', '169.254.1.1', 'fd00::1', 'fe80::1'])(
    'a name that gives %s is refused',
    async (address) => {
      const tried = intercept();
      const options = { thread: 'inline', net: ['api.test', 'dns:*'], lookup: () => [address] };
      expect([(await run(all(`reach(80, 'api.test')`), options)).value, tried()]).toEqual([[DENIED], []]);
    },
  );

  test('only a public address that the host itself resolved is tried, and only on the listed port', async () => {
    const tried = intercept();
    const ownLookup = `lookup: (name, options, answer) => answer(null, [{ address: '93.184.216.35', family: 4 }])`;
    const code = all(
      `reach(443, 'api.test'), reach(80, 'api.test'), reach({ port: 443, host: 'api.test', ${ownLookup} })`,
    );
    const options = { thread: 'inline', net: ['api.test:443'], lookup: () => ['10.0.0.1', '93.184.216.34'] };
    expect([(await run(code, options)).value, tried()]).toEqual([
      ['INTERCEPTED', DENIED, DENIED],
      ['93.184.216.34:443'],
    ]);
  });
});

describe('--allow-net', () => {
  test.for([
    [() => [], ['ok', 'ok', 'ok']],
    [() => ['--permission'], [DENIED, DENIED, DENIED]],
    [() => ['--allow-net'], ['ok', 'ok', 'ok']],
    [(port) => [`--allow-net=127.0.0.1:${port}`], ['ok', DENIED, DENIED]],
    [(port) => [`--allow-net=*:${port},listen:localhost`], [DENIED, DENIED, 'ok']],
    [() => ['--allow-net=localhost', '--allow-net=listen:127.0.0.1'], ['ok', 'ok', 'ok']],
  ])('%s', async ([flagsFor, expected]) => {
    const [first, second] = [await peer(), await peer()];
    const code = all(`reach(${first.port}, '127.0.0.1'), reach(${second.port}, '127.0.0.1'), bind(0, '127.0.0.1')`);
    const { stdout } = await minirt([...flagsFor(first.port), '-e', `${code}.then((all) => console.log(all.join()))`]);
    expect(stdout).toBe(`${expected}\n`);
  });

  test('a malformed entry stops the program before it starts', async () => {
    const { status, stdout, stderr } = await minirt(['--allow-net=https://example.com', '-p', '1']);
    expect([status === 0, stdout]).toEqual([false, '']);
    expect(stderr).toMatch(/^minirt: Each entry of --allow-net .*\n$/);
  });
});

test('a cluster needs the right to fork, and its workers have the entries of the primary', async (context) => {
  const cwd = projectWith(context, {
    'main.js': `const cluster = require('cluster');
      const outcome = (emitter) => require('events').once(emitter, 'listening').then(() => 'ok', (error) => error.code);
      if (cluster.isPrimary) cluster.fork().on('message', (outcomes) => console.log(...outcomes));
      else Promise.all(['127.0.0.1', '127.0.0.2'].flatMap((host) => [
        outcome(require('net').createServer().listen(0, host)),
        outcome(require('net').createServer().listen({ port: 0, host, exclusive: true })),
        outcome(require('dgram').createSocket('udp4').bind(0, host)),
      ])).then((outcomes) => process.send(outcomes, () => process.exit()));`,
  });
  const flags = ['--permission', '--allow-net=listen:127.0.0.1'];
  expect((await minirt([...flags, 'main.js'], { cwd })).stderr).toContain(DENIED);
  const { stdout } = await minirt([...flags, '--allow-child-process', 'main.js'], { cwd });
  expect(stdout).toBe(`ok ok ok ${DENIED} ${DENIED} ${DENIED}\n`);
});
