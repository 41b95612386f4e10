const { once } = require('events');
const threads = require('worker_threads');

const { BroadcastChannel, MessageChannel, SHARE_ENV, Worker, receiveMessageOnPort } = threads;
const start = (main, options) => new Worker(`(${main})(require('worker_threads'))`, { eval: true, ...options });
const next = async (target) => (await once(target, 'message'))[0];

async function main() {
  threads.setEnvironmentData('key', 'inherited');
  process.env.FROM_PARENT = 'a';
  const echo = start(
    ({ parentPort, getEnvironmentData, isMainThread, threadName }) => {
      parentPort.postMessage([
        isMainThread,
        threadName,
        getEnvironmentData('key'),
        process.argv.slice(2),
        process.env.FROM_PARENT,
      ]);
      process.env.FROM_WORKER = 'b';
      const channel = new BroadcastChannel('news');
      channel.onmessage = ({ data }) => channel.postMessage(`heard ${data}`);
      parentPort.on('message', ({ value, moving }) => parentPort.postMessage(value, moving));
    },
    { argv: [1, 'two'], name: 'echo', env: SHARE_ENV },
  );
  console.log(await next(echo));
  const bounce = (value, moving = []) => {
    echo.postMessage({ value, moving }, moving);
    return next(echo);
  };

  const ring = {
    map: new Map([[1n, new Set([/a/gi])]]),
    date: new Date(0),
    bytes: new Float64Array([-0, 1.5]),
    text: 'é😀',
  };
  ring.self = ring;
  console.log(await bounce(ring), process.env.FROM_WORKER);
  console.log(
    await (await bounce(new File(['text'], 'a.txt'))).text(),
    (await bounce(new DOMException('m', 'AbortError'))).name,
  );

  const { privateKey } = require('crypto').generateKeyPairSync('ed25519');
  const secret = await crypto.subtle.importKey('raw', new Uint8Array(16), 'AES-GCM', true, ['encrypt']);
  const [sentKey, sentSecret] = await bounce([privateKey, secret]);
  console.log(sentKey.equals(privateKey), sentSecret.usages, (await crypto.subtle.exportKey('jwk', sentSecret)).k);
  console.log(structuredClone(privateKey).equals(privateKey), structuredClone(secret).algorithm);

  const buffer = new Uint8Array([1, 2]).buffer;
  console.log(await bounce(buffer, [buffer]), buffer.byteLength);

  const { port1, port2 } = new MessageChannel();
  port1.postMessage('before');
  const returned = await bounce(port2, [port2]);
  port1.postMessage('after');
  console.log(receiveMessageOnPort(returned), await next(returned));
  port1.close();
  await once(returned, 'close');

  const stream = new Blob(['through a stream']).stream();
  console.log(await new Response(await bounce(stream, [stream])).text());

  const channel = new BroadcastChannel('news');
  channel.postMessage('this');
  console.log((await next(channel)).data);
  channel.close();
  console.log(await echo.terminate(), echo.threadId);

  const filter = start(() => process.stdin.on('data', (text) => console.log(`${text}`.toUpperCase())), {
    stdin: true,
    stdout: true,
  });
  filter.stdin.end('shout');
  console.log(`${Buffer.concat(await filter.stdout.toArray())}`);

  const failing = start(() => {
    throw Object.assign(new RangeError('no', { cause: new TypeError('why') }), { code: 'E_NO' });
  });
  const exit = new Promise((resolve) => failing.on('exit', resolve));
  const [error] = await once(failing, 'error');
  console.log(error instanceof RangeError, error.message, error.code, error.cause.message, await exit);

  const esm = new Worker(new URL('data:text/javascript,await 0; process.exitCode = 5'));
  console.log(await once(esm, 'exit'));
}
main();
