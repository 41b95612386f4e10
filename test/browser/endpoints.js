import { json, text } from 'node:stream/consumers';
import { sitInNewProcess } from '../durable/hosts.js';

/** A Vite plugin that gives guests something to fetch, on the test page's own origin. */
export function endpoints() {
  let redirectsFollowed = 0;
  const routes = {
    '/echo': async (request, response) =>
      response.end(JSON.stringify({ method: request.method, headers: request.headers, body: await text(request) })),
    '/sitting': async (request, response) =>
      response.end(JSON.stringify(await sitInNewProcess(await json(request), Number(request.url.split('=')[1])))),
    '/set-cookie': (_, response) => response.setHeader('set-cookie', 'planted=1; Path=/').end(),
    '/redirect': (_, response) => response.writeHead(302, { location: '/endpoints/target' }).end(),
    '/target': (_, response) => response.end(`${redirectsFollowed++}`),
    '/cacheable': (request, response) =>
      response.setHeader('cache-control', 'max-age=600').end(request.headers.cookie ?? 'anonymous'),
  };
  return {
    name: 'endpoints',
    configureServer(server) {
      for (const [path, route] of Object.entries(routes)) server.middlewares.use(`/endpoints${path}`, route);
    },
  };
}
