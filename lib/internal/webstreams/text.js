const { TextDecoder, TextEncoder } = require('internal/encoding');
const { defineInterface } = require('internal/webidl');
const { TransformStream } = require('internal/webstreams/core');

class TextEncoderStream {
  #transform;

  constructor() {
    const encoder = new TextEncoder();
    /** The first half of a surrogate pair, when a chunk ends between the two. */
    let held = '';
    this.#transform = new TransformStream({
      transform(chunk, controller) {
        const text = `${held}${chunk}`;
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        if (text.length > held.length) controller.enqueue(encoder.encode(held ? text.slice(0, -1) : text));
      },
      flush(controller) {
        if (held) controller.enqueue(encoder.encode(held));
      },
    });
  }

  get encoding() {
    return 'utf-8';
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }
}

class TextDecoderStream {
  #decoder;
  #transform;

  /** @param {string} [encoding] @param {unknown} [options] */
  constructor(encoding = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(encoding, options);
    /** @param {{ enqueue(text: string): void }} controller @param {string} text */
    const pass = (controller, text) => void (text && controller.enqueue(text));
    this.#decoder = decoder;
    this.#transform = new TransformStream({
      transform: (chunk, controller) => pass(controller, decoder.decode(chunk ?? null, { stream: true })),
      flush: (controller) => pass(controller, decoder.decode()),
    });
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }

  get readable() {
    return this.#transform.readable;
  }

  get writable() {
    return this.#transform.writable;
  }
}

defineInterface(TextEncoderStream, ['encoding', 'readable', 'writable']);
defineInterface(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = { TextDecoderStream, TextEncoderStream };
