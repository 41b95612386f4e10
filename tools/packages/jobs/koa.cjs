const Koa = require('koa');

const app = new Koa().use((context) => {
  if (context.path === '/denied') context.throw(403);
  context.cookies.set('seen', '1');
  context.body = { query: context.query, wants: context.accepts('html', 'json') };
});
const server = app.listen(0, '127.0.0.1', async () => {
  for (const path of ['/?a=1&a=2', '/denied']) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`);
    console.log(response.status, response.headers.getSetCookie(), await response.text());
  }
  server.close();
});
