// The guest's side of one request and its response.

const { isBlob } = require('internal/blob');
const { Body } = require('internal/fetch/body');
const { linesOf } = require('internal/fetch/headers');
const context = require('internal/loop/context');
const { own, release } = require('internal/loop/ownership');
const { requestPromise } = require('internal/loop/requests');

const binding = internalBinding('fetch');

/** The hops that wait for their server, with the context of each wait. @type {Map<Hop, unknown>} */
const waitingHops = new Map();

/**
 * Kept apart from the hop, which neither the signal nor the list of owners may keep alive.
 * @param {number} id
 * @param {Signal | undefined} signal
 * @param {WeakRef<Hop>} hop
 */
function closerFor(id, signal, hop) {
  const abort = () => {
    release(id);
    hop.deref()?.abortListener?.(/** @type {Signal} */ (signal).reason);
  };
  const listener = signal && require('events').addAbortListener(signal, abort);
  return () => {
    listener?.[Symbol.dispose]();
    release(id);
  };
}

class Hop {
  #id;
  #signal;
  #close;
  /** @type {Uint8Array | undefined} */
  #arrived;
  #hasEnded = false;
  /** @type {{ error: unknown } | undefined} */
  #uploadFailure;
  /** @type {((reason: unknown) => void) | undefined} */
  abortListener;

  /** @param {import('internal/fetch/request').ParsedState} request */
  constructor({ location, method, headers, body, followed }) {
    const content = body?.content;
    const isStreamed = body !== null && !(content instanceof Uint8Array);
    const declared = body === null ? Number.NaN : Number(headers.get('content-length') ?? Number.NaN);
    this.#id = binding.open({
      url: location.href,
      method,
      headers: linesOf(headers),
      body: isStreamed ? undefined : /** @type {Uint8Array | undefined} */ (content),
      isStreamed,
      length: Number.isSafeInteger(declared) ? declared : isBlob(content) ? content.size : undefined,
      isInsecure: location.protocol === 'https:' && process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0',
    });
    this.#signal = followed;
    this.#close = closerFor(this.#id, followed, require('internal/loose_ref').looseRef(this));
    if (isStreamed) this.#upload((content === undefined ? body : new Body({ content })).open(true));
  }

  /** @param {import('internal/fetch/body').Source} source */
  async #upload(source) {
    try {
      for (let chunk = await source.read(); ; chunk = await source.read()) {
        const wantsMore = await requestPromise(binding.write, [this.#id, chunk]).catch(() => false);
        if (chunk === undefined) return;
        if (!wantsMore) return void (await source.cancel(this.#signal?.reason));
      }
    } catch (error) {
      this.#uploadFailure = { error };
      this.cancel();
    }
  }

  /** @param {string} message @param {unknown} cause */
  #failure(message, cause) {
    this.cancel();
    return this.#signal?.aborted
      ? this.#signal.reason
      : new TypeError(message, { cause: this.#uploadFailure?.error ?? cause });
  }

  /** @param {{ chunk?: Uint8Array, isLast: boolean }} part */
  #accept({ chunk, isLast }) {
    if (isLast) this.cancel();
    return chunk && new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
  }

  async head() {
    waitingHops.set(this, context.current);
    try {
      const head = await requestPromise(binding.head, [this.#id]);
      this.#arrived = this.#accept(binding.read(this.#id));
      if (!this.#hasEnded) own(this, this.#id, this.#close);
      return head;
    } catch (error) {
      throw this.#failure('fetch failed', error);
    } finally {
      waitingHops.delete(this);
    }
  }

  /** @returns {Promise<Uint8Array | undefined>} */
  async read() {
    if (this.#signal?.aborted) throw this.#signal.reason;
    const arrived = this.#arrived;
    this.#arrived = undefined;
    if (arrived !== undefined || (this.#hasEnded && this.#uploadFailure === undefined)) return arrived;
    waitingHops.set(this, context.current);
    try {
      return this.#accept(await requestPromise(binding.read, [this.#id]));
    } catch (error) {
      throw this.#failure('terminated', error);
    } finally {
      waitingHops.delete(this);
    }
  }

  /** @param {(reason: unknown) => void} listener */
  onAbort(listener) {
    if (this.#signal?.aborted) listener(this.#signal.reason);
    else this.abortListener = listener;
  }

  cancel() {
    this.#hasEnded = true;
    this.#close();
  }
}

module.exports = { Hop, waitingHops };
