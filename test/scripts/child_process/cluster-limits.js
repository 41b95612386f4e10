const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

async function lead() {
  const workers = [0, 1].map((limit) => cluster.fork({ LIMIT: limit }));
  const [[{ port }]] = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  console.log(await Promise.all(['a', 'b', 'c', 'd'].map((word) => text(net.connect(port, '127.0.0.1').end(word)))));
  cluster.disconnect();
}

if (cluster.isPrimary) lead();
else {
  const answer = (socket) => socket.on('data', (word) => socket.write(`${word} by ${cluster.worker.id}`));
  net.createServer(answer).listen(0, '127.0.0.1').maxConnections = Number(process.env.LIMIT);
}
