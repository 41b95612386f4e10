const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');

async function parent() {
  const child = fork(__filename, ['child'], { stdio: ['ignore', 'inherit', 'inherit', 'ipc', 'pipe'] });
  console.log(await text(child.stdio[4]));
  const server = net.createServer({ pauseOnConnect: true }, (socket) => child.send('keep', socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const count = promisify(server.getConnections.bind(server));
  const ask = (message) => child.send(message) && once(child, 'message');
  for (let each = 0; each < 2; each++) {
    net.connect(server.address().port, '127.0.0.1').resume();
    await once(child, 'message');
  }
  console.log('passed', await count());
  await ask('drop');
  console.log('one dropped', await count());
  let isClosed = false;
  const closed = once(server.close(), 'close').then(() => {
    isClosed = true;
  });
  await ask('nothing');
  console.log('closed early', isClosed);
  await Promise.all([ask('drop'), closed]);
  console.log('closed', isClosed);
  child.disconnect();
}

if (process.argv[2] === 'child') {
  const kept = [];
  new net.Socket({ fd: 4 }).end('through descriptor 4');
  process.on('message', async (message, socket) => {
    if (message === 'keep') kept.push(socket);
    if (message === 'drop') await once(kept.pop().destroy(), 'close');
    process.send('done');
  });
} else parent();
