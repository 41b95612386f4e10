import { Hono } from 'hono';
import { getCookie } from 'hono/cookie';
import { etag } from 'hono/etag';

const app = new Hono()
  .use(etag())
  .post('/users/:id', async (c) => c.json({ ...c.req.param(), ...(await c.req.json()), ...getCookie(c) }, 201));
const response = await app.request('/users/7', { method: 'POST', body: '{"name":"é"}', headers: { cookie: 'a=1' } });
console.log(response.status, [...response.headers], await response.json(), (await app.request('/none')).status);
