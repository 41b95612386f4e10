// The body of a request or a response. Most are only ever read whole, so the web stream is made on demand.

const { Buffer } = require('buffer');
const { blobOfParts, decodeText, isBlob, joinBytes, viewOf } = require('internal/blob');

/**
 * Bytes that can be read once. A chunk is the reader's to keep, with its buffer. Undefined is the end.
 * @typedef {object} Source
 * @property {() => Promise<Uint8Array | undefined>} read
 * @property {(reason?: unknown) => unknown} cancel
 * @property {(listener: (reason: unknown) => void) => void} [onAbort] for a failure that need not wait for a read
 */

/** @typedef {InstanceType<typeof import('internal/blob').Blob>} Blob */
/** @typedef {import('internal/webstreams/core').Readable & { [WHOLE]?: Body }} BodyStream */

const PLAIN_TEXT = 'text/plain;charset=UTF-8';

const webStreams = () => require('internal/webstreams/core');

/** @param {BodyStream} stream @param {boolean} allowsText @returns {Source} */
function sourceOfStream(stream, allowsText) {
  const reader = stream.getReader();
  return {
    async read() {
      const { done, value } = await reader.read();
      if (done || value instanceof Uint8Array) return /** @type {Uint8Array | undefined} */ (value);
      if (allowsText && typeof value === 'string') return Buffer.from(value);
      throw new TypeError('Received non-Uint8Array chunk');
    },
    cancel: (reason) => reader.cancel(reason),
  };
}

/** @param {Uint8Array} bytes @returns {Source} */
function sourceOfBytes(bytes) {
  const unread = [bytes];
  return { read: async () => unread.pop() && new Uint8Array(bytes), cancel() {} };
}

/** @param {AsyncIterable<unknown, unknown, undefined>} iterable @returns {Source} */
function sourceOfIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  return {
    async read() {
      const { done, value } = await iterator.next();
      return done ? undefined : new Uint8Array(viewOf(value) ?? Buffer.from(value));
    },
    cancel: () => iterator.return?.(),
  };
}

/** @param {Source} source */
function streamOfSource(source) {
  return new (webStreams().ReadableStream)({
    type: 'bytes',
    start: (controller) => source.onAbort?.((reason) => controller.error(reason)),
    async pull(controller) {
      let chunk = await source.read();
      while (chunk?.length === 0) chunk = await source.read();
      if (chunk !== undefined) return controller.enqueue(/** @type {Uint8Array<ArrayBuffer>} */ (chunk));
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel: async (reason) => void (await source.cancel(reason)),
  });
}

/** On the stream of a body in memory: a body with the same content. */
const WHOLE = Symbol('whole');

/** @param {Body} body */
function streamOfWhole(body) {
  const whole = new Body(body.text === undefined ? { content: body.content } : { text: body.text });
  /** @type {BodyStream} */
  const stream = require('internal/webstreams/deferred').deferredStream(() =>
    isBlob(whole.content)
      ? whole.content.stream()
      : streamOfSource(sourceOfBytes(/** @type {Uint8Array} */ (whole.content))),
  );
  stream[WHOLE] = whole;
  return stream;
}

class Body {
  /** What the content is made from, on demand. @type {string | undefined} */
  text;
  /** @type {Uint8Array | Blob | undefined} */
  #content;
  /** @type {Source | undefined} */
  #source;
  /** @type {BodyStream | undefined} */
  #stream;
  #isTaken = false;

  /** @param {{ text?: string, content?: Uint8Array | Blob, source?: Source, stream?: BodyStream }} form one of them */
  constructor({ text, content, source, stream }) {
    this.text = text;
    this.#content = content;
    this.#source = source;
    this.#stream = stream;
  }

  /** What can be sent again after a redirect: bytes that nothing changes, or a Blob. */
  get content() {
    if (this.#content === undefined && this.text !== undefined) this.#content = Buffer.from(this.text);
    return this.#content;
  }

  /** The body in memory whose stream this one was made from, as `new Response(other.body, other)` does, or itself. @returns {Body} */
  get whole() {
    return this.#stream?.[WHOLE] ?? this;
  }

  get stream() {
    if (this.#stream === undefined) {
      this.#stream = this.#source === undefined ? streamOfWhole(this) : streamOfSource(this.#source);
      if (this.#isTaken) this.#stream.getReader();
    }
    return this.#stream;
  }

  get isUsed() {
    return this.#isTaken || (this.#stream !== undefined && webStreams().isDisturbed(this.#stream));
  }

  get isUnusable() {
    return this.isUsed || this.#stream?.locked === true;
  }

  /** Uses the body up. As in Node, an upload may hold text. @returns {Source} */
  open(isUpload = false) {
    const isStream = this.#stream !== undefined || isBlob(this.content);
    const source = isStream
      ? sourceOfStream(this.stream, isUpload)
      : (this.#source ?? sourceOfBytes(/** @type {Uint8Array} */ (this.content)));
    this.#isTaken = true;
    return source;
  }

  /** Uses the body up, and gives one with the same bytes. */
  move() {
    if (this.content === undefined && this.#stream !== undefined) {
      const stream = this.#stream.pipeThrough(new (webStreams().TransformStream)());
      this.#isTaken = true;
      return new Body({ stream });
    }
    this.#stream?.getReader();
    this.#isTaken = true;
    return new Body({ content: this.content, source: this.#source });
  }

  split() {
    if (this.content !== undefined) return new Body({ content: this.content });
    const [own, stream] = this.stream.tee();
    this.#stream = own;
    return new Body({ stream });
  }

  async readAll() {
    const source = this.open();
    const chunks = [];
    for (let chunk = await source.read(); chunk !== undefined; chunk = await source.read()) chunks.push(chunk);
    return chunks;
  }
}

/** @param {NonNullable<unknown>} value @returns {{ body: Body, type?: string }} */
function extractBody(value) {
  if (typeof value === 'string') return { body: new Body({ text: value }), type: PLAIN_TEXT };
  const tag = typeof value === 'object' ? /** @type {Fields} */ (value)[Symbol.toStringTag] : undefined;
  if (tag === 'ReadableStream' && value instanceof webStreams().ReadableStream) {
    const body = new Body({ stream: value });
    if (body.isUnusable) throw new TypeError('Response body object should not be disturbed or locked');
    return { body };
  }
  if (isBlob(value)) return { body: new Body({ content: value }), type: value.type };
  if (tag === 'FormData') {
    const { content, type } = require('internal/fetch/multipart').encodeForm(
      /** @type {Iterable<import('internal/fetch/form_data').Entry>} */ (value),
    );
    return { body: new Body({ content }), type };
  }
  const view = viewOf(value);
  if (view !== undefined) return { body: new Body({ content: new Uint8Array(view) }) };
  if (typeof (/** @type {Fields} */ (value)[Symbol.asyncIterator]) === 'function')
    return { body: new Body({ source: sourceOfIterable(/** @type {AsyncIterable<unknown>} */ (value)) }) };
  const type = tag === 'URLSearchParams' ? 'application/x-www-form-urlencoded;charset=UTF-8' : PLAIN_TEXT;
  return { body: new Body({ text: `${value}` }), type };
}

/** As the standard writes a media type out, or nothing for one that is not valid. @param {string} type */
function tidyType(type) {
  try {
    return type && `${new (require('internal/util/mime').MIMEType)(type)}`;
  } catch {
    return '';
  }
}

/**
 * Gives Request or Response the members that read a body.
 * @template Self
 * @param {{ prototype: Self }} Class
 * @param {(self: Self) => { body: Body | null, headers: InstanceType<typeof import('internal/fetch/headers').Headers> }} stateOf
 */
function defineBodyMembers(Class, stateOf) {
  /** @param {Self} self @returns {Promise<Uint8Array[]>} */
  async function consume(self) {
    const { body } = stateOf(self);
    if (body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
    return body?.readAll() ?? [];
  }
  /** @param {Self} self */
  async function textOf(self) {
    const chunks = await consume(self);
    return decodeText(chunks.length === 1 ? chunks[0] : joinBytes(chunks));
  }
  /** @param {Self} self @returns {string} */
  const typeOf = (self) => stateOf(self).headers.get('content-type') ?? '';

  /** @type {ThisType<Self> & object} */
  const members = {
    get body() {
      return stateOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return stateOf(this).body?.isUsed ?? false;
    },
    async blob() {
      return blobOfParts([joinBytes(await consume(this))], tidyType(typeOf(this)));
    },
    async arrayBuffer() {
      return joinBytes(await consume(this)).buffer;
    },
    text() {
      return textOf(this);
    },
    async json() {
      return JSON.parse(await textOf(this));
    },
    async formData() {
      return require('internal/fetch/multipart').parseForm(joinBytes(await consume(this)), typeOf(this));
    },
    async bytes() {
      return joinBytes(await consume(this));
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

module.exports = { Body, defineBodyMembers, extractBody };
