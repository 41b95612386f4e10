// The entries of types `http` and `net`. They come from the diagnostics channels, so those modules need no other hook.

const http = require('internal/http/channels');
const net = require('internal/net/channels');
const { startTiming } = require('internal/perf/timed');

/**
 * @typedef {{ method: string, url: string, protocol: string, host: string, path: string, statusCode: number,
 *   statusMessage: string, headers: object, getHeaders(): object }} Message
 * @typedef {{ request: Message, response: Message }} Exchange
 */

/** By request. @type {WeakMap<object, ReturnType<typeof startTiming>>} */
const timings = new WeakMap();

/** @param {string} name */
const starting =
  (name) =>
  (/** @type {Exchange} */ { request }) =>
    timings.set(request, startTiming('http', name));

/** @param {Exchange} exchange @param {string} url @param {object} requestHeaders @param {object} headers */
function finish({ request, response: { statusCode, statusMessage } }, url, requestHeaders, headers) {
  const req = { method: request.method, url, headers: requestHeaders };
  timings.get(request)?.({ req, res: { statusCode, statusMessage, headers } });
}

http.serverRequestStart.subscribe(starting('HttpRequest'));
http.serverResponseFinish.subscribe((/** @type {Exchange} */ exchange) =>
  finish(exchange, exchange.request.url, exchange.request.headers, exchange.response.getHeaders()),
);
http.clientRequestStart.subscribe(starting('HttpClient'));
http.clientResponseFinish.subscribe((/** @type {Exchange} */ exchange) => {
  const { request, response } = exchange;
  finish(exchange, `${request.protocol}//${request.host}${request.path}`, request.getHeaders(), response.headers);
});

net.clientSocket.subscribe(
  (/** @type {{ socket: InstanceType<typeof import('internal/net/socket').Socket> }} */ { socket }) => {
    /** @param {string} host @param {number} port */
    const onAttempt = (host, port) => {
      detail = { host, port };
      finishTiming = startTiming('net', 'connect');
    };
    let detail = {};
    /** @type {ReturnType<typeof startTiming>} */
    let finishTiming;
    socket.on('connectionAttempt', onAttempt).once('connect', () => {
      socket.off('connectionAttempt', onAttempt);
      finishTiming?.(detail);
    });
  },
);
