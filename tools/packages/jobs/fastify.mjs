import Fastify from 'fastify';

const app = Fastify();
const body = { type: 'object', required: ['n'], properties: { n: { type: 'integer' } } };
app.post('/double', { schema: { body, response: { 200: body } } }, async (request) => ({
  n: request.body.n * 2,
  hidden: 1,
}));
const address = await app.listen({ port: 0, host: '127.0.0.1' });
for (const text of ['{"n":"21"}', '{}']) {
  const response = await fetch(`${address}/double`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: text,
  });
  console.log(response.status, await response.text());
}
console.log((await app.inject('/none')).json());
await app.close();
