import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { expect, test, vi } from 'vitest';
import { ca, identity } from '../scripts/net/fixtures/network.js';
import { listen } from '../streams/servers.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { ATTEMPT, peer } from './peers.js';

const net = ['127.0.0.1', 'listen:127.0.0.1'];
const MEMORY = 'ERR_MINIRT_MEMORY_LIMIT';
const closing = (socket) =>
  new Promise((resolve) =>
    socket
      .on('error', () => {})
      .on('close', resolve)
      .resume(),
  );
const serving = (server) => `const server = ${server};
  await require('events').once(server.listen(0, '127.0.0.1'), 'listening');
  server.address().port`;

inBothModes('sockets and limits', ({ open, resultOf, failureOf }) => {
  test.each([
    ['dispose', (box) => box.dispose()],
    ['a limit', (box) => rejectionOf(box.eval('new ArrayBuffer(1e9)'))],
    ['process.exit', (box) => box.eval('process.exit()').catch(() => {})],
  ])('%s closes its sockets and servers', async (_, end) => {
    const outside = await peer((socket) => socket.write('hello'));
    const box = await open({ net });
    const port = await box.eval(serving(`require('net').createServer((socket) => socket.write('hello'))`));
    await box.eval(`void await require('events').once(require('net').connect(${outside.port}, '127.0.0.1'), 'data')`);
    const client = connect(port, '127.0.0.1');
    await once(client, 'data');
    const closed = Promise.all([closing(client), closing(outside.sockets[0])]);
    await end(box);
    await closed;
    expect((await once(connect(port, '127.0.0.1'), 'error'))[0].code).toBe('ECONNREFUSED');
  });

  test('writes that a peer does not read count as memory', async () => {
    const { port } = await peer();
    // One buffer serves every write, so only the host's copies grow.
    const code = `const data = Buffer.alloc(8 << 20);
      for (let count = 0; count < 20; count++) require('net').connect(${port}, '127.0.0.1').write(data);`;
    expect((await failureOf(code, { net, limits: { memoryMb: 32 } })).code).toBe(MEMORY);
  });

  test.each(['net', 'tls'])('back-pressure lets %s move far more than the limit, both ways', async (kind) => {
    const echo = (socket) => socket.pipe(socket);
    const port = kind === 'tls' ? await listen(createTlsServer(identity(), echo)) : (await peer(echo)).port;
    const code = `const socket = require('${kind}').connect({ port: ${port}, host: '127.0.0.1', ca });
      require('stream').Readable.from(Array(1024).fill(Buffer.alloc(65536))).pipe(socket);
      let total = 0;
      for await (const chunk of socket) total += chunk.length;
      total`;
    expect(await resultOf(code, { net, globals: { ca }, limits: { memoryMb: 16, timeMs: 50_000 } })).toBe(64 << 20);
  });

  test('a peer that sends what the guest does not read has to wait', async () => {
    const { port, sockets } = await peer((socket) => socket.write(Buffer.alloc(64 << 20)));
    const box = await open({ net, limits: { memoryMb: 16 } });
    await box.eval(`globalThis.socket = require('net').connect(${port}, '127.0.0.1');
      await require('events').once(socket, 'readable'); await require('timers/promises').setTimeout(100)`);
    expect(await box.eval('socket.bytesRead')).toBeLessThan(1 << 20);
    expect(sockets[0].writableLength).toBeGreaterThan(0);
  });

  test('sockets, servers and look-ups count as handles, until they close', async () => {
    const { port } = await peer();
    const code = `${ATTEMPT} const crowd = (one) => Promise.all(Array.from({ length: 6 }, one));
      const makers = [() => reach(${port}, '127.0.0.1'), () => bind(0, '127.0.0.1'), () => find('api.test')];
      const refused = [];
      for (const make of [...makers, ...makers]) refused.push((await crowd(make)).filter((each) => each === 'EMFILE').length);
      refused`;
    const options = { net: [...net, 'api.test'], lookup: async () => ['127.0.0.1'], limits: { handles: 4 } };
    expect(await resultOf(code, options)).toEqual([2, 2, 2, 2, 2, 2]);
  });

  test('a server with no handle to spare sheds connections and carries on', async () => {
    const box = await open({ net, limits: { handles: 2 } });
    const port = await box.eval(serving(`require('net').createServer((socket) => socket.resume().write('hello'))`));
    const greeting = (socket) => Promise.race([once(socket, 'data').then(String), closing(socket).then(() => 'shed')]);
    const first = connect(port, '127.0.0.1');
    expect([await greeting(first), await greeting(connect(port, '127.0.0.1'))]).toEqual(['hello', 'shed']);
    first.destroy();
    await vi.waitFor(async () => expect(await greeting(connect(port, '127.0.0.1').end())).toBe('hello'), 10_000);
  });

  test('connections leave nothing behind', async () => {
    const code = `const https = require('https');
      const server = https.createServer(identity, (request, response) => response.end('x'.repeat(20000)));
      await require('events').once(server.listen(0, '127.0.0.1'), 'listening');
      const target = { host: '127.0.0.1', port: server.address().port, ca, agent: false };
      let count = 0;
      for (; count < 120; count++) await new Promise((done) => https.get(target, (response) => response.resume().on('end', done)));
      server.close();
      count`;
    const limits = { memoryMb: 8, handles: 8, timeMs: 50_000 };
    expect(await resultOf(code, { net, globals: { ca, identity: identity() }, limits })).toBe(120);
  });

  test('a handshake that signs, or that a CPU limit should see, is not left to the host', async () => {
    const { port } = await peer();
    const code = `const socket = require('net').connect(${port}, '127.0.0.1');
      await require('events').once(socket, 'connect');
      const secure = require('tls').connect({ socket, ...options }).on('error', () => {});
      await new Promise(setImmediate);
      const isDirect = secure._handle === socket._handle;
      secure.destroy();
      isDirect`;
    const isDirect = (options, limits) => resultOf(code, { net, limits, globals: { options } });
    expect(await isDirect({}, {})).toBe(true);
    expect(await isDirect(identity(), { timeMs: Infinity })).toBe(true);
    expect(await isDirect(identity(), {})).toBe(false);
    expect(await isDirect({}, { cpuMs: 60_000 })).toBe(false);
  });

  test('TLS connections count as memory', async () => {
    const { port } = await peer();
    const code = `for (let count = 0; count < 200; count++) require('tls').connect(${port}, '127.0.0.1');`;
    expect((await failureOf(code, { net, limits: { memoryMb: 8 } })).code).toBe(MEMORY);
  });

  test('keys that could outlast the time limit are refused, and ordinary ones are not', async () => {
    const privateKeyEncoding = { type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'open' };
    const { privateKey: key } = generateKeyPairSync('rsa', { modulusLength: 2048, privateKeyEncoding });
    const der = Buffer.from(key.replace(/-----.*/g, ''), 'base64');
    // Two bytes of the salt go to the number of rounds, which leaves every outer length as it is.
    const slowHex = der.toString('hex').replace(/04(08|10)((?:..){6,14})....02020800/, (_, length, salt) => {
      return `04${length === '08' ? '06' : '0e'}${salt}02047fffffff`;
    });
    const slow = key.replace(
      /(?<=-\n)[^-]+/,
      `${Buffer.from(slowHex, 'hex')
        .toString('base64')
        .replace(/.{64}(?!$)/g, '$&\n')}\n`,
    );
    const code = `void require('tls').createSecureContext(options)`;
    const given = (options) => ({ globals: { options } });
    expect(await resultOf(code, given({ key, passphrase: 'open' }))).toBeUndefined();
    expect((await failureOf(code, given({ key: slow, passphrase: 'open' }))).code).toBe('ERR_MINIRT_TIME_LIMIT');
    for (const options of [{ pfx: der }, { dhparam: key }]) {
      expect((await failureOf(code, given(options))).code).toBe('ERR_MINIRT_UNSUPPORTED');
    }
  });

  test('TLS options that the host cannot take fail their socket alone', async () => {
    const { port } = await peer((socket) => socket.resetAndDestroy());
    const code = `const options = [{ ALPNProtocols: Buffer.of(9, 1) }, { ALPNProtocols: [''] }, { session: Buffer.of(1) }];
      const { duplexPair } = require('stream');
      const failure = (socket) => new Promise((resolve) => socket.on('error', (error) => resolve(error.message)));
      const plain = options.map((each) => failure(require('tls').connect({ port: ${port}, host: '127.0.0.1', ...each })));
      await Promise.all(plain);
      Promise.all(options.slice(0, 2).map((each) => failure(require('tls').connect({ socket: duplexPair()[0], ...each }))))`;
    expect(await resultOf(code, { net })).toEqual([expect.stringMatching(/^ALPN/), expect.stringMatching(/^ALPN/)]);
  });
});
