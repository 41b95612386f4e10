import { readFileSync } from 'node:fs';
import { createServer as createSecureServer } from 'node:https';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { minirt } from '../support/cli.js';
import { inBothModes } from '../support/sandbox.js';
import { listen, serve } from './servers.js';

const outcomeOf = (url, init = '{}') =>
  `await fetch('${url}', ${init}).then((response) => response.text(), (error) => error.cause?.code ?? error.cause?.message ?? error.name)`;
const redirectTo = (location) => (_request, response) => response.writeHead(302, { location }).end();
const spyServer = async (address) => {
  const handler = vi.fn((_request, response) => response.end('reached'));
  return { handler, port: await serve(handler, address) };
};

inBothModes('the network policy of fetch', ({ resultOf }) => {
  test('allows nothing by default', async () => {
    const { handler, port } = await spyServer();
    expect(await resultOf(outcomeOf(`http://127.0.0.1:${port}/`))).toBe('ERR_ACCESS_DENIED');
    expect(handler).not.toHaveBeenCalled();
  });

  test.each(['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost', 'listed.test', 'unlisted.test'])(
    'refuses a redirect to another port by way of %s',
    async (host) => {
      const { handler, port } = await spyServer();
      const first = await serve(redirectTo(`http://${host}:${port}/`));
      const lookup = vi.fn(() => ['127.0.0.1']);
      const options = { net: [`127.0.0.1:${first}`, 'listed.test'], lookup };
      expect(await resultOf(outcomeOf(`http://127.0.0.1:${first}/`), options)).toBe('ERR_ACCESS_DENIED');
      expect(handler).not.toHaveBeenCalled();
      expect(lookup.mock.calls).toEqual(host === 'listed.test' ? [[host]] : []);
    },
  );

  test('connects to the address that it checked, and checks again for the next connection', async () => {
    const port = await serve((_request, response) => response.setHeader('connection', 'close').end('reached'));
    const lookup = vi.fn(() => ['127.0.0.2']).mockReturnValueOnce(['127.0.0.2', '127.0.0.1']);
    const attempt = outcomeOf(`http://api.test:${port}/`);
    const outcomes = await resultOf(`[${attempt}, ${attempt}]`, { net: ['api.test', '127.0.0.1'], lookup });
    expect(outcomes).toEqual(['reached', 'ERR_ACCESS_DENIED']);
    expect(lookup).toHaveBeenCalledTimes(2);
  });

  test('does not let the guest name another site in the Host header', async () => {
    const port = await serve((request, response) => response.end(request.headers.host));
    const code = outcomeOf(`http://127.0.0.1:${port}/`, `{ headers: { host: 'other.test' } }`);
    expect(await resultOf(code, { net: ['127.0.0.1'] })).toBe(`127.0.0.1:${port}`);
  });

  test("refuses the standard's bad ports", async () => {
    const mock = () => new Response('reached');
    expect(await resultOf(outcomeOf('http://api.test:25/'), { net: ['api.test'], fetch: mock })).toBe('bad port');
  });
});

test('fetch checks certificates', async () => {
  const pathOf = (name) => fileURLToPath(new URL(`../scripts/net/fixtures/${name}.pem`, import.meta.url));
  const attempts = ['localhost', 'self-signed', 'expired', 'other'].map(async (name) => {
    const identity = { key: readFileSync(pathOf('key')), cert: readFileSync(pathOf(name)) };
    const port = await listen(createSecureServer(identity, (_request, response) => response.end('trusted')));
    return `console.log(${outcomeOf(`https://localhost:${port}/`)});`;
  });
  const input = (await Promise.all(attempts)).join('\n');
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: pathOf('ca') };
  const { stdout } = await minirt(['--input-type=module'], { input, env });
  expect(stdout).toBe('trusted\nDEPTH_ZERO_SELF_SIGNED_CERT\nCERT_HAS_EXPIRED\nERR_TLS_CERT_ALTNAME_INVALID\n');
});
