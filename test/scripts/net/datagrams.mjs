import { createSocket } from 'node:dgram';
import { once } from 'node:events';

const server = createSocket('udp4', (text, { port, address, size }) => server.send([`${size} `, text], port, address));
await once(server.bind(0, '127.0.0.1'), 'listening');
const { port } = server.address();

const client = createSocket('udp4');
client.send('hello', port, 'localhost', (...outcome) => console.log(outcome));
console.log(`${(await once(client, 'message'))[0]}`);
client.connect(port, '127.0.0.1');
await once(client, 'connect');
client.send(Buffer.from('abcdef'), 2, 3);
console.log(`${(await once(client, 'message'))[0]}`, client.remoteAddress().port === port, client.setTTL(8));

const [taken] = await once(createSocket('udp4').bind(port, '127.0.0.1').unref(), 'error');
console.log(taken.code, taken.syscall, taken.address);

const codeOf = (step) => {
  try {
    step();
  } catch (error) {
    return error.code;
  }
};
console.log(
  [() => client.send('a', 0, 1, port), () => client.send(1), () => server.bind(0), () => createSocket('tcp')].map(
    codeOf,
  ),
);
await once(client.close(), 'close');
console.log(codeOf(() => client.address()));
server.close();
