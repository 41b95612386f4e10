const { once } = require('node:events');
const net = require('node:net');
const { listen } = require('./fixtures/network.js');

(async () => {
  const server = net.createServer({ pauseOnConnect: true });
  const writer = net.connect(await listen(server));
  const [[reader]] = await Promise.all([once(server, 'connection'), once(writer, 'connect')]);
  console.log(writer.write(Buffer.alloc(32 << 20)), writer.writableNeedDrain, reader.bytesRead);
  let total = 0;
  reader.on('data', (chunk) => (total += chunk.length)).resume();
  await once(writer, 'drain');
  console.log(writer.writableLength, writer.write('!'));
  writer.end();
  await once(reader, 'end');
  console.log(total);
  server.close();
})();
