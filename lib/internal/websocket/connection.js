// An open WebSocket connection: what is sent, in order; what arrives; and the closing handshake.

const { Buffer } = require('buffer');
const { Queue } = require('internal/queue');
const { CloseCode, FrameReader, Opcode, ProtocolError, encodeFrame } = require('internal/websocket/frames');
const { MessageAssembler, parseClose } = require('internal/websocket/messages');

/**
 * @typedef {{ code: number, reason: string, wasClean: boolean, error?: Error }} Ending
 * @typedef {{ message(data: string | Uint8Array): void, closed(ending: Ending): void }} Listener
 * @typedef {{ opcode: number, payload: Uint8Array | undefined, onSent: (() => void) | undefined }} Outgoing
 */

/** @param {number} code @param {string} reason */
const closePayload = (code, reason) =>
  code === CloseCode.none ? new Uint8Array(0) : Buffer.concat([Uint8Array.of(code >> 8, code), Buffer.from(reason)]);

/** @param {Error} [cause] @returns {Ending} */
const abnormalEnding = (cause) => ({
  code: CloseCode.abnormal,
  reason: '',
  wasClean: false,
  error: new TypeError('', cause && { cause }),
});

class Connection {
  #socket;
  #listener;
  #frames = new FrameReader();
  #messages;
  /** Only what waits behind a Blob that is being read. @type {InstanceType<typeof Queue<Outgoing>>} */
  #waiting = new Queue();
  /** The server's closing frame. @type {{ code: number, reason: string } | undefined} */
  #farewell;
  /** @type {Error | undefined} */
  #failure;
  isClosing = false;

  /** @param {import('internal/websocket/handshake').Upgrade} upgrade @param {Listener} listener */
  constructor({ socket, head, extensions }, listener) {
    this.#socket = socket;
    this.#listener = listener;
    this.#messages = new MessageAssembler(extensions !== '');
    socket.setNoDelay(true);
    if (head.length > 0) socket.unshift(head);
    socket.on('data', (/** @type {Uint8Array} */ chunk) => this.#receive(chunk));
    socket.on('error', (/** @type {Error} */ error) => {
      this.#failure ??= error;
    });
    socket.on('close', () =>
      listener.closed(this.#farewell ? { ...this.#farewell, wasClean: true } : abnormalEnding(this.#failure)),
    );
  }

  /** @param {number} opcode @param {Uint8Array | Promise<Uint8Array>} payload @param {() => void} [onSent] */
  send(opcode, payload, onSent) {
    const isReady = payload instanceof Uint8Array;
    if (isReady && this.#waiting.length === 0) return this.#write(opcode, payload, onSent);
    /** @type {Outgoing} */
    const outgoing = { opcode, payload: isReady ? new Uint8Array(payload) : undefined, onSent };
    this.#waiting.put(outgoing);
    if (isReady) return;
    payload.then(
      (bytes) => {
        outgoing.payload = bytes;
        this.#flush();
      },
      (error) => this.#socket.destroy(error),
    );
  }

  /** @param {number} code @param {string} reason */
  close(code, reason) {
    if (this.isClosing) return;
    this.isClosing = true;
    this.send(Opcode.close, closePayload(code, reason));
  }

  #flush() {
    for (let next = this.#waiting.peek(); next?.payload !== undefined; next = this.#waiting.peek()) {
      this.#waiting.take();
      this.#write(next.opcode, next.payload, next.onSent);
    }
  }

  /** @param {number} opcode @param {Uint8Array} payload @param {() => void} [onSent] */
  #write(opcode, payload, onSent) {
    if (this.#socket.writable) this.#socket.write(encodeFrame(opcode, payload), onSent);
  }

  /** @param {Uint8Array} chunk */
  #receive(chunk) {
    if (this.#farewell !== undefined || this.#failure !== undefined) return;
    this.#frames.add(chunk);
    try {
      for (let frame = this.#frames.next(); frame !== undefined; frame = this.#frames.next()) {
        this.#handle(frame);
        if (this.#farewell !== undefined) return;
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.#failure = error;
      this.close(error.closeCode, '');
      this.#socket.destroySoon();
    }
  }

  /** @param {import('internal/websocket/frames').Frame} frame */
  #handle(frame) {
    if (frame.opcode < Opcode.close) {
      const message = this.#messages.add(frame);
      if (message !== undefined && !this.isClosing) this.#listener.message(message);
    } else if (frame.isCompressed) {
      throw new ProtocolError('Expected RSV1 to be clear.');
    } else if (frame.opcode === Opcode.ping) {
      if (!this.isClosing) this.#write(Opcode.pong, frame.payload);
    } else if (frame.opcode === Opcode.close) {
      this.#farewell = parseClose(frame.payload);
      this.close(this.#farewell.code, '');
    }
  }
}

module.exports = { Connection, abnormalEnding };
