const http = require('node:http');
const { Duplex } = require('node:stream');

function show(options, send) {
  let wire = '';
  const write = (chunk, _encoding, done) => done(null, (wire += chunk));
  const createConnection = () => new Duplex({ read() {}, write });
  send(http.request('http://me:s%40cret@example.test:81/é?q=1#part', { ...options, createConnection }));
  process.on('exit', () => console.log(JSON.stringify(wire)));
}

show({}, (request) => request.end());
show({ method: 'post', headers: { Cookie: ['a=1', 'b=2'], 'X-List': [1, 2] } }, (request) => request.end('é'));
show({ method: 'PUT', setHost: false }, (request) => request.write('one') && request.end(Buffer.from('two')));
for (const options of [
  { path: '/a b' },
  { method: 'GET /' },
  { headers: { a: 'b\r\nc: d' } },
  { headers: { 'a:': 'b' } },
]) {
  try {
    show(options, () => {});
  } catch (error) {
    console.log(error.code, error.message);
  }
}
