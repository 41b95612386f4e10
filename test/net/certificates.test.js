import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { createServer as createPlainServer } from 'node:net';
import { expect, test } from 'vitest';
import { listen } from '../streams/servers.js';
import { inBothModes } from '../support/sandbox.js';

const read = (path, encoding) => readFileSync(new URL(path, import.meta.url), encoding);
const pem = (name) => read(`../scripts/net/fixtures/${name}.pem`, 'utf8');
const identity = { key: pem('key'), cert: pem('localhost') };

/** The guest is its own client. It knows its server's ticket keys, so it can change the certificate in a ticket. */
async function resumeWith(identity, isDamaged) {
  const { createCipheriv, createDecipheriv, createHmac, X509Certificate } = require('node:crypto');
  const { once } = require('node:events');
  const tls = require('node:tls');
  const secret = Buffer.alloc(16);
  const options = { ...identity, maxVersion: 'TLSv1.2', rejectUnauthorized: false };
  const server = tls.createServer({ ...options, requestCert: true, ticketKeys: Buffer.alloc(48) });
  async function connect(session) {
    const [socket, other] = require('node:stream').duplexPair();
    server.emit('connection', other);
    const client = tls.connect({ ...options, socket, session });
    const [[accepted]] = await Promise.all([once(server, 'secureConnection'), once(client, 'secureConnect')]);
    return { client, accepted };
  }
  const { client } = await connect();
  const [session, ticket] = [client.getSession(), client.getTLSTicket()];
  const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()]);
  const iv = ticket.subarray(16, 32);
  const state = through(createDecipheriv('aes-128-cbc', secret, iv), ticket.subarray(32, -32));
  const key = new X509Certificate(identity.cert).publicKey.export({ format: 'der', type: 'spki' });
  if (isDamaged) state[state.indexOf(key) + key.indexOf(Buffer.of(6)) + 3] ^= 1;
  const body = Buffer.concat([ticket.subarray(0, 32), through(createCipheriv('aes-128-cbc', secret, iv), state)]);
  Buffer.concat([body, createHmac('sha256', secret).update(body).digest()]).copy(session, session.indexOf(ticket));
  const { accepted } = await connect(session);
  try {
    return [accepted.isSessionReused(), accepted.getPeerCertificate().subject.CN];
  } catch (error) {
    return [accepted.isSessionReused(), error.code];
  }
}

inBothModes('certificates', ({ open, resultOf, failureOf }) => {
  test('one in a ticket is not described if its key cannot be read', async () => {
    const resume = await (await open()).eval(`(${resumeWith})`);
    expect(await resume(identity, false)).toEqual([true, 'localhost']);
    expect(await resume(identity, true)).toEqual([true, expect.stringMatching(/^ERR_OSSL/)]);
  });

  test('a pfx may hold only a known kind of key', async () => {
    const code = `void require('tls').createSecureContext({ pfx })`;
    const given = (name) => ({ globals: { pfx: read(`fixtures/${name}.pfx`) }, limits: { timeMs: Infinity } });
    expect(await resultOf(code, given('p-256'))).toBeUndefined();
    expect((await failureOf(code, given('nameless-curve'))).code).toBe('ERR_MINIRT_UNSUPPORTED');
  });
});

inBothModes("the TLS of a guest's fetch", ({ open, resultOf }) => {
  const options = { net: ['127.0.0.1'], env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } };

  test('counts in its usage, though none of its code runs meanwhile', async () => {
    const server = createServer(identity);
    const gate = createPlainServer({ pauseOnConnect: true });
    const box = await open(options);
    const connected = once(gate, 'connection');
    await box.eval(`void fetch('https://127.0.0.1:${await listen(gate)}').catch(() => {})`);
    const [socket] = await connected;
    const before = await box.usage();
    server.emit('connection', socket);
    await once(server, 'request');
    expect((await box.usage()).cpuMs).toBeGreaterThan(before.cpuMs);
  });

  test('fails as a plain connection does', async () => {
    const port = await listen(createPlainServer((socket) => socket.once('data', () => socket.resetAndDestroy())));
    const code = `fetch('https://127.0.0.1:${port}').catch((error) => [error.cause.code, error.cause.syscall])`;
    expect(await resultOf(code, options)).toEqual(['ECONNRESET', 'read']);
  });

  test('carries long bodies both ways, and tells why it failed', async () => {
    const port = await listen(createServer(identity, (request, response) => request.pipe(response)));
    const code = `const post = (port) => fetch('https://127.0.0.1:' + port, { method: 'POST', body: Buffer.alloc(3e6) })
      .then(async (response) => (await response.arrayBuffer()).byteLength, (error) => error.cause.code);
      [await post(${port}), await post(${port})]`;
    expect(await resultOf(code, options)).toEqual([3e6, 3e6]);
    expect(await resultOf(code, { net: options.net })).toEqual(Array(2).fill('UNABLE_TO_VERIFY_LEAF_SIGNATURE'));
  });
});
