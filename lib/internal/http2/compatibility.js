// Serves a stream, or a client of HTTP/1, with the `request` event that `http` has.

const { Http2ServerRequest } = require('internal/http2/request');
const { Http2ServerResponse } = require('internal/http2/response');

/**
 * @typedef {InstanceType<typeof import('events')>} Emitter
 * @typedef {Emitter & { close(): void }} Fallback
 * @typedef {{ Http2ServerRequest?: typeof Http2ServerRequest, Http2ServerResponse?: typeof Http2ServerResponse,
 *   Http1IncomingMessage?: Function, Http1ServerResponse?: Function, http1Options?: object }} Classes
 * @typedef {InstanceType<typeof import('internal/http2/server_stream').ServerHttp2Stream>} Stream
 */

/** @param {Emitter} server @param {Classes} classes @param {[Stream, import('internal/http2/headers').Headers, number, string[]]} arrival */
function serveRequest(server, classes, [stream, headers, , raw]) {
  const request = new (classes.Http2ServerRequest ?? Http2ServerRequest)(stream, headers, undefined, raw);
  const response = new (classes.Http2ServerResponse ?? Http2ServerResponse)(stream);
  response.req = request;
  if (headers[':method'] === 'CONNECT') {
    if (!server.emit('connect', request, response)) response.writeHead(405).end();
  } else if (headers.expect === undefined) {
    server.emit('request', request, response);
  } else if (headers.expect !== '100-continue') {
    if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
  } else if (!server.emit('checkContinue', request, response)) {
    response.writeContinue();
    server.emit('request', request, response);
  }
}

/** An HTTP/1 server that never listens, and whose events are those of `server`. @param {Emitter} server @param {Classes} classes @returns {Fallback} */
function fallbackFor(server, classes) {
  const options = { IncomingMessage: classes.Http1IncomingMessage, ServerResponse: classes.Http1ServerResponse };
  const fallback = /** @type {Fallback} */ (
    /** @type {unknown} */ (require('http').createServer({ ...options, ...classes.http1Options }))
  );
  const relayed = ['request', 'upgrade', 'connect', 'checkContinue', 'checkExpectation', 'clientError'];
  server.on('newListener', (/** @type {string} */ event) => {
    if (!relayed.includes(event) || fallback.listenerCount(event) > 0) return;
    fallback.on(event, (/** @type {unknown[]} */ ...args) => server.emit(event, ...args));
  });
  server.on('listening', () => fallback.emit('listening'));
  return fallback;
}

module.exports = { fallbackFor, serveRequest };
