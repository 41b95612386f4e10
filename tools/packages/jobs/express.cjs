const express = require('express');

const app = express().use(express.json()).use('/files', express.static(__dirname));
app.get('/users/:id', (request, response) =>
  response.cookie('seen', '1').json({ ...request.params, ...request.query }),
);
app.post('/sum', (request, response) => response.status(201).send(`${request.body.a + request.body.b}`));
app.get('/fail', () => Promise.reject(new Error('broken')));
app.use((error, _request, response, _next) => response.status(error.status ?? 500).send(error.name));

const server = app.listen(0, '127.0.0.1', async () => {
  const post = (body) => ({ method: 'POST', headers: { 'content-type': 'application/json' }, body });
  const requests = [['/users/7?q=é'], ['/sum', post('{"a":1,"b":2}')], ['/sum', post('{')], ['/fail'], ['/none']];
  for (const [path, init] of [...requests, ['/files/express.cjs', { headers: { range: 'bytes=0-12' } }]]) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
    console.log(
      response.status,
      response.headers.get('content-type'),
      response.headers.getSetCookie(),
      await response.text(),
    );
  }
  server.close();
});
