const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

async function lead() {
  const workers = [cluster.fork({ ROLE: 'a' }), cluster.fork({ ROLE: 'b' })];
  const addresses = await Promise.all(workers.map(async (worker) => (await once(worker, 'listening'))[0]));
  console.log(addresses[0].port === addresses[1].port, addresses[0].address, Object.keys(cluster.workers));
  const answers = [];
  for (let count = 0; count < 4; count++) answers.push(await text(net.connect(addresses[0].port, '127.0.0.1')));
  console.log(new Set(answers.sort()));

  const own = net.createServer({ pauseOnConnect: true }, (socket) => workers[1].send('take this', socket));
  await once(own.listen(0, '127.0.0.1'), 'listening');
  console.log(await text(net.connect(own.address().port, '127.0.0.1')));
  own.close();

  const exits = workers.map((worker) => once(worker, 'exit'));
  cluster.disconnect();
  console.log(await Promise.all(exits), workers[0].exitedAfterDisconnect, workers[0].isDead());
}

if (cluster.isPrimary) lead();
else {
  net.createServer((socket) => socket.end(`${process.env.ROLE}${cluster.worker.id}`)).listen(0, '127.0.0.1');
  process.on('message', (message, socket) => socket.end(`${message}, from ${cluster.worker.id}`));
}
