// The server that `http.ts` loads. It prints its port, then its use of the machine for each line of input.
const http = require('node:http');

const server = http.createServer((request, response) => {
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ path: request.url, host: request.headers.host }));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));

process.stdin
  .on('end', () => process.exit())
  .on('data', () => {
    const { user, system } = process.cpuUsage();
    console.log(JSON.stringify({ rssMb: process.memoryUsage.rss() / 2 ** 20, cpuUs: user + system }));
  });
