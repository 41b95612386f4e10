// Requests, responses, headers and blobs. `runtime/sandbox/live/messages.ts` is the host's end.

const { File, blobOfParts, contentsOf, isBlob, joinBytes } = require('internal/blob');
const functions = require('internal/embed/functions');
const { offerChunks } = require('internal/embed/live/index');
const outcomes = require('internal/embed/live/outcomes');
const ports = require('internal/embed/live/ports');
const { invalidState } = require('internal/errors');
const { Body } = require('internal/fetch/body');
const { headersOfText, textOfHeaders } = require('internal/fetch/headers');
const requests = require('internal/fetch/request');
const responses = require('internal/fetch/response');

/** @typedef {import('./shapes.d.ts').FileLike} FileLike */
/** @typedef {import('./shapes.d.ts').Head} Head */
/** @typedef {import('./shapes.d.ts').Live} Live */
/** @typedef {import('./shapes.d.ts').Message} Message */

/** More than this crosses as bytes, which the host need not encode again. */
const MAX_TEXT_LENGTH = 64 * 1024;
const BLOB_READ_BYTES = 1024 * 1024;

/** A run of one of the host's blobs. */
class HostPart {
  /** @param {(start: number, end: number) => Promise<ArrayBuffer>} port @param {number} start @param {number} end */
  constructor(port, start, end) {
    this.port = port;
    this.start = start;
    this.length = end - start;
  }

  /** @param {number} start @param {number} end */
  subarray(start, end) {
    return new HostPart(this.port, this.start + start, this.start + end);
  }

  async read() {
    const { port, start, length } = this;
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; done += BLOB_READ_BYTES)
      bytes.set(new Uint8Array(await port(start + done, start + Math.min(done + BLOB_READ_BYTES, length))), done);
    return bytes;
  }
}

/** @param {Uint8Array} bytes */
const bufferOf = (bytes) => (bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes).buffer;

/** @param {FileLike} blob */
function describeBlob(blob) {
  const { parts, type } = contentsOf(blob);
  /** @type {Uint8Array[]} */
  const own = [];
  /** @type {number[][]} */
  const runs = [];
  let size = 0;
  for (const part of parts) {
    if (part instanceof HostPart) {
      runs.push([functions.toReference(part.port, undefined), part.start, part.start + part.length]);
    } else if ('read' in part) {
      return ['Unsupported', ['Blob of a file']];
    } else {
      own.push(part);
      if (runs.at(-1)?.[0] !== 0) runs.push([0, size, size]);
      size += part.length;
      runs[runs.length - 1][2] = size;
    }
  }
  const bytes = bufferOf(own.length === 1 ? own[0] : joinBytes(own));
  return ['Blob', ['bytes', JSON.stringify(runs), type, blob.name, blob.lastModified, bytes]];
}

/** @param {Head} head */
function reviveBlob([, runs, type, name, lastModified]) {
  const [[port, start, end]] = JSON.parse(runs);
  const blob = blobOfParts(
    [new HostPart(/** @type {HostPart['port']} */ (functions.fromReference(port, '')), start, end)],
    type,
  );
  return name === undefined ? blob : new File([blob], name, { type, lastModified });
}

/**
 * @param {Message} message
 * @param {{ body: InstanceType<typeof Body> | null } | undefined} state nothing for a framework's own class, which only looks like ours
 * @returns {[form?: string, content?: unknown, bytes?: ArrayBufferLike]}
 */
function describeBody(message, state) {
  const body = state ? state.body : message.body && new Body({ stream: message.body });
  if (body === null) return [];
  if (body.isUnusable)
    throw invalidState(`A ${message[Symbol.toStringTag]} whose body has been used cannot cross`, TypeError);
  const { whole } = body;
  if (whole.text !== undefined && whole.text.length <= MAX_TEXT_LENGTH) return ['text', whole.text];
  const { content } = whole;
  if (content !== undefined && !isBlob(content)) return ['bytes', undefined, bufferOf(content)];
  const start = () => {
    const source = body.open(true);
    return {
      /** @returns {Promise<import('./ports').Step>} */
      async read() {
        const chunk = await source.read();
        return [chunk === undefined, chunk];
      },
      cancel: source.cancel,
    };
  };
  return ['stream', offerChunks(ports.readingSource(start))];
}

/** @param {unknown} form @param {number} id */
function reviveBody(form, id) {
  if (form === undefined) return null;
  /** Let go of at the end, since the request may linger in a cycle. @type {import('./ports').Port | undefined} */
  let port = ports.open(id);
  const source = {
    async read() {
      if (port === undefined) return undefined;
      /** @type {[boolean, Uint8Array | undefined]} */
      const step = await port('next');
      const chunk = step[1];
      if (step[0]) port = undefined;
      // It may have come as a Buffer.
      return chunk && new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
    },
    cancel: (/** @type {unknown} */ reason) =>
      port && require('internal/embed/live/mirrors').stop(port, 'return', reason),
  };
  return new Body({ source });
}

/** @param {Message} request */
function describeRequest(request) {
  const state = requests.isRequest(request) ? requests.stateOf(request) : undefined;
  const [form, content, bytes] = describeBody(request, state);
  const signal = state ? requests.followedBy(state) : request.signal;
  const options = JSON.stringify(requests.unusualOptionsOf(request));
  const { headers, url, method } = request;
  const head = [
    form,
    content,
    textOfHeaders(headers),
    url,
    method,
    options,
    signal && outcomes.offerSignal(signal),
    bytes,
  ];
  return ['Request', head, signal?.aborted ? [signal.reason] : []];
}

/** @param {Message} response */
function describeResponse(response) {
  const state = responses.isResponse(response) ? responses.stateOf(response) : undefined;
  const [form, content, bytes] = describeBody(response, state);
  const { headers, url, status, statusText, type, redirected } = state ?? response;
  return ['Response', [form, content, textOfHeaders(headers), url, status, statusText, type, redirected, bytes]];
}

/** @param {string} tag @param {Live} value */
function describe(tag, value) {
  if (tag === 'Response') return describeResponse(value);
  if (tag === 'Request') return describeRequest(value);
  if (tag === 'Headers') return [tag, [textOfHeaders(value)]];
  return isBlob(value) ? describeBlob(value) : undefined;
}

/** @param {string} kind @param {Head} head */
function revive(kind, head) {
  if (kind === 'Headers') return headersOfText(head[0]);
  if (kind === 'Blob') return reviveBlob(head);
  const body = reviveBody(head[0], head[1]);
  const headers = headersOfText(head[2]);
  if (kind === 'Request') {
    const options = head[5] && JSON.parse(head[5]);
    return requests.receivedRequest(head[3], head[4], headers, body, outcomes.follow(head[6]), options);
  }
  const [, , , url, status, statusText, type, redirected] = head;
  return responses.responseWith({ body, headers, url, status, statusText, type, redirected });
}

/** @param {Message} request */
const signalOf = (request) => requests.isRequest(request) && requests.followedBy(requests.stateOf(request));

module.exports = { describe, revive, signalOf };
