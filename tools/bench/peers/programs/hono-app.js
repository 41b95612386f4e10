// A small API as its documentation would have it written, for a sandbox and for Node alike.
import { Hono } from 'hono';

const app = new Hono();
app.use(async (context, next) => {
  await next();
  context.header('x-served-by', 'hono');
});
app.get('/', (context) => context.text('Hello'));
app.get('/users/:id', (context) => context.json({ id: context.req.param('id'), fields: context.req.query('fields') }));
app.post('/users', async (context) => context.json({ ...(await context.req.json()), id: 7 }, 201));

export default app;
