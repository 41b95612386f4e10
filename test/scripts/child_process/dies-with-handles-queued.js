const { spawn } = require('node:child_process');
const net = require('node:net');

const server = net.createServer().listen(0, '127.0.0.1', () => {
  // It never reads its channel, so the first handle is not acknowledged and the second waits.
  const child = spawn('sleep', ['30'], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  child.send('first', server, () => child.kill());
  child.send('second', server);
  child.on('close', (_code, signal) => server.close(() => console.log(signal)));
});
