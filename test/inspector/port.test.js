import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { minirt } from '../support/cli.js';
import { connect, startInspected } from '../support/debugging.js';
import { inBothModes } from '../support/sandbox.js';

const waiting = (context) =>
  startInspected(context, { 'main.js': 'console.log("ran")' }, ['--inspect-wait=0', 'main.js']);

async function fetchPage(url, path, host) {
  const [response] = await once(
    get({ host: '127.0.0.1', port: new URL(url).port, path, headers: { host } }),
    'response',
  );
  return response.statusCode === 200 ? JSON.parse(Buffer.concat(await response.toArray())) : response.statusCode;
}

describe.concurrent("the inspector's port", () => {
  test('is on loopback, and answers only to an address or to localhost', async (context) => {
    const { url } = await waiting(context);
    expect(url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/[\da-f-]{36}$/);
    for (const host of ['localhost', 'LOCALHOST:1', '127.0.0.1:9229', '[::1]:9229'])
      expect(await fetchPage(url, '/json', host)).toMatchObject([
        { type: 'node', webSocketDebuggerUrl: `ws://${host}${new URL(url).pathname}` },
      ]);
    for (const host of [
      'example.test',
      'localhost.example.test',
      '127.0.0.1.example.test',
      '0.0.0.0',
      '[::]',
      '0177.0.0.1',
      '1.2.3',
      '[::1].a',
    ])
      expect([host, await fetchPage(url, '/json/list', host)]).toEqual([host, 400]);
    const refusal = async (...args) => (await once(new WebSocket(...args), 'error'))[0].message;
    expect(await refusal(url, { headers: { host: 'example.test' } })).toMatch('400');
    expect(await refusal(url.replace(/.$/, 'x'))).toMatch('400');
    expect((await fetchPage(url, '/json/protocol', 'localhost')).domains.map(({ domain }) => domain)).toContain(
      'Debugger',
    );
  });

  test('takes long, split and bad messages', async (context) => {
    const { url, ended } = await waiting(context);
    const client = await connect(url);
    const long = 'é'.repeat(100_000);
    expect((await client.send('Runtime.evaluate', { expression: `'${long}'` })).result.value).toBe(long);
    await expect(client.send('Page.reload')).rejects.toMatchObject({
      code: -32601,
      message: "'Page.reload' wasn't found",
    });
    await expect(client.send('Debugger.resume')).rejects.toMatchObject({ code: -32000 });
    const raw = new WebSocket(url);
    await once(raw, 'open');
    raw.send('{"id":', { fin: false });
    raw.ping();
    raw.send('oops');
    expect(JSON.parse((await once(raw, 'message'))[0]).error.code).toBe(-32700);
    raw.send('unmasked', { mask: false });
    await once(raw, 'close');
    await client.send('Runtime.runIfWaitingForDebugger');
    client.socket.close();
    expect(await ended).toMatchObject({ status: 0, stdout: 'ran\n' });
  });

  test('that is taken does not stop the program', async (context) => {
    const { port } = new URL((await waiting(context)).url);
    expect(await minirt([`--inspect=127.0.0.1:${port}`, '-p', '1'])).toMatchObject({
      stdout: '1\n',
      stderr: `Starting inspector on 127.0.0.1:${port} failed: address already in use\n`,
    });
  });

  test('needs a grant under --permission, and so does a session', async () => {
    const code = `for (const use of [() => inspector.open(0), () => new inspector.Session().connect()])
      try { use(); console.log('allowed'); } catch (error) { console.log(error.code, error.permission); }`;
    expect((await minirt(['--permission', '--allow-net', '-e', code])).stdout).toBe(
      'ERR_ACCESS_DENIED Inspector\n'.repeat(2),
    );
    expect((await minirt(['--allow-inspector', '-e', code])).stdout).toBe('allowed\n'.repeat(2));
    const flagged = await minirt(['--permission', '--inspect=0', '-p', '1']);
    expect(flagged).toMatchObject({ status: 9, stdout: '', stderr: expect.stringContaining('--allow-inspector') });
  });

  test('serves `node inspect`', async (context) => {
    const code = 'function area(r) {\n  const square = r * r;\n  return square * 3;\n}\nconsole.log(area(2));\n';
    const { url, folder, ended } = await startInspected(context, { 'main.js': code }, ['--inspect-brk=0', 'main.js']);
    const client = spawn(process.execPath, ['inspect', new URL(url).host], { cwd: folder });
    context.onTestFinished(() => client.kill());
    let screen = '';
    client.stdout.on('data', (bytes) => (screen += bytes));
    const shows = async (text) => {
      while (!screen.includes(text)) await once(client.stdout, 'data');
      screen = screen.slice(screen.indexOf(text) + text.length);
    };
    await shows('> 5 console.log(area(2));');
    for (const [command, answer] of [
      ['sb(3)', '> 3   return'],
      ['cont', '> 3   return'],
      ['exec [r, square]', '[ 2, 4 ]'],
      ['bt', '#1 (anonymous)'],
      ['exec r = 7', '7'],
      ['next', '> 3   return'],
    ]) {
      client.stdin.write(`${command}\n`);
      await shows(answer);
    }
    client.stdin.end('.exit\n');
    expect(await ended).toMatchObject({ status: 0, stdout: '12\n' });
  });
});

inBothModes('the inspector in a sandbox', ({ resultOf, failureOf }) => {
  const PAUSING = `const session = new (require('inspector').Session)(); session.connect(); session.post('Debugger.enable');`;

  test('opens no port, whatever is granted', async () => {
    const code = `try { require('inspector').open(0) } catch (error) { [error.code, require('inspector').url()] }`;
    expect(await resultOf(code, { net: ['127.0.0.1'] })).toEqual(['ERR_ACCESS_DENIED', undefined]);
  });

  test('debugs its own guest, and leaves nothing for the next', async () => {
    const code = `${PAUSING} let seen;
      session.on('Debugger.paused', ({ params: { callFrames: [{ callFrameId }] } }) =>
        session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'n' }, (_, { result }) => { seen = result.value; }));
      ((n) => { debugger; })(5); seen`;
    expect(await resultOf(code)).toBe(5);
    expect(await resultOf('debugger; try { null.x } catch { 1 }')).toBe(1);
  });

  test('is held to the limits while it is paused', async () => {
    const code = `${PAUSING} session.on('Debugger.paused', () => { for (;;); }); debugger;`;
    expect((await failureOf(code, { limits: { timeMs: 1500 } })).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });
});
