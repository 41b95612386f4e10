// One end of a channel that the host carries between guests. Values go through it in V8's format.

const { classOf } = require('internal/class_of');
const { DOMException, isDOMException } = require('internal/dom_exception');
const { unsupported } = require('internal/errors');
const resources = require('internal/loop/resources');
const {
  dataCloneError,
  isMarkedAsUncloneable,
  prepareTransfers,
  unsupportedType,
} = require('internal/structured_clone');
const { Deserializer } = require('internal/v8/deserializer');
const { Serializer, kIsHostObject } = require('internal/v8/serializer');
const { kClone, kTransfer } = require('internal/webidl');

const binding = internalBinding('workers');

const messaging = () => require('internal/messaging');
const streams = () => require('internal/worker/streams');
const blobs = () => require('internal/blob');
const cryptoKeys = () => require('internal/webcrypto/key');
const wasm = () => require('internal/webassembly/module');
/** @param {SharedArrayBuffer} buffer @param {number} [place] */
const share = (buffer, place) => require('internal/language/atomics').share(buffer, place);
/** @param {object} value @returns {string} */
const tagOf = (value) => Reflect.get(value, Symbol.toStringTag);

/** @typedef {{ type: string, name?: string, lastModified?: number }} BlobLike */

/** What V8's format leaves to its host, by tag: the plain data that stands for an object, and the way back. */
const HOST_OBJECTS = {
  Blob: {
    save: (/** @type {BlobLike} */ blob) => [blobs().partsOfBlob(/** @type {never} */ (blob)), { type: blob.type }],
    restore: (/** @type {unknown[]} */ args) => Reflect.construct(blobs().Blob, args),
  },
  File: {
    save: (/** @type {BlobLike} */ file) => {
      const { name, type, lastModified } = file;
      return [blobs().partsOfBlob(/** @type {never} */ (file)), name, { type, lastModified }];
    },
    restore: (/** @type {unknown[]} */ args) => Reflect.construct(blobs().File, args),
  },
  DOMException: {
    save: (/** @type {Error} */ { message, name, stack }) => [message, name, stack],
    restore: (/** @type {string[]} */ [message, name, stack]) =>
      Object.assign(new DOMException(message, name), { stack }),
  },
  KeyObject: {
    save: (/** @type {object} */ key) => [require('internal/crypto/material').materials.get(key)],
    restore: (/** @type {import('internal/crypto/material').Material[]} */ [material]) =>
      require('internal/crypto/keys').keyObjectFor({
        ...material,
        content: require('buffer').Buffer.from(material.content),
      }),
  },
  CryptoKey: {
    save: (/** @type {object} */ key) => [cryptoKeys().slotsOf(key)],
    restore: (/** @type {import('internal/webcrypto/key').Slots[]} */ [slots]) => cryptoKeys().createCryptoKey(slots),
  },
  'WebAssembly.Module': {
    save: (/** @type {object} */ module) => [wasm().toModule(module, 'postMessage()').source],
    restore: (/** @type {unknown[]} */ [source]) => new (wasm().Module)(source),
  },
};

class MessageWriter extends Serializer {
  /** @type {number[]} */
  memories = [];
  #moving;

  /** @param {object[]} moving the objects that go as ports */
  constructor(moving) {
    super();
    this.#moving = moving;
  }

  /** @override @param {string} message */
  _getDataCloneError(message) {
    return dataCloneError(message);
  }

  /** @param {object} value @param {string} kind */
  [kIsHostObject](value, kind) {
    if (kind !== 'ArrayBuffer' && isMarkedAsUncloneable(value)) throw unsupportedType();
    return kind === 'Object' ? kClone in value || kTransfer in value : kind === 'Error' && isDOMException(value);
  }

  /** @param {SharedArrayBuffer} buffer */
  _getSharedArrayBufferId(buffer) {
    return this.memories.push(share(buffer)) - 1;
  }

  /** @param {object} value */
  _writeHostObject(value) {
    const tag = tagOf(value);
    const place = this.#moving.indexOf(value);
    if (place >= 0) return this.writeValue([tag, place]);
    if (Object.hasOwn(HOST_OBJECTS, tag)) return this.writeValue([tag, Reflect.get(HOST_OBJECTS, tag).save(value)]);
    if (kTransfer in value)
      throw dataCloneError('Object that needs transfer was found in message but not listed in transferList');
    // Throws for what Node cannot clone either.
    Reflect.get(value, kClone).call(value);
    throw unsupported(`Sending a ${value.constructor.name} to another thread`);
  }
}

class MessageReader extends Deserializer {
  /** @type {object[]} */
  ports = [];

  _readHostObject() {
    const [tag, saved] = /** @type {[string, number | unknown[]]} */ (this.readValue());
    if (typeof saved !== 'number') return Reflect.get(HOST_OBJECTS, tag).restore(saved);
    return tag.endsWith('Stream') ? streams().streamOver(tag, this.ports[saved]) : this.ports[saved];
  }
}

class Link {
  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }

  static pair() {
    return binding.channel().map((id) => new Link(id));
  }

  /** @param {string} name */
  static broadcast(name) {
    return new Link(binding.broadcast(JSON.stringify(name)));
  }

  /** @param {() => void} listener hears that `waiting` may have changed since it was last asked */
  listen(listener) {
    resources.listen(this.id, listener);
  }

  /** How many messages have come, or -1 if there are none and can be no more. */
  waiting() {
    return binding.waiting(this.id);
  }

  close() {
    resources.close(this.id);
  }

  /**
   * Nothing moves until the whole value is written, so a refusal loses nothing.
   * @param {unknown} value
   * @param {object[]} transfer
   */
  post(value, transfer) {
    const moves = prepareTransfers(transfer);
    const moving = transfer.filter((item) => classOf(item) !== 'ArrayBuffer');
    const { MessagePort, linkOf } = messaging();
    const stuck = moving.find((item) => !(item instanceof MessagePort || tagOf(item)?.endsWith('Stream')));
    if (stuck !== undefined) throw unsupported(`Transferring ${stuck.constructor.name} to another thread`);
    const writer = new MessageWriter(moving);
    writer.writeHeader();
    writer.writeValue(value);
    const ports = moves
      .map((move) => /** @type {object} */ (move()))
      .filter((moved) => classOf(moved) !== 'ArrayBuffer')
      .map((moved) => linkOf(moved instanceof MessagePort ? moved : streams().portFor(moved)).id);
    binding.post(this.id, writer.releaseBuffer(), ports, writer.memories);
    for (const id of ports) resources.close(id);
  }

  /** What a worker prints comes as `['print', fd, data]`. @returns {{ data: unknown, ports?: object[], type?: string } | undefined} */
  take() {
    const message = binding.take(this.id);
    if (message === undefined) return undefined;
    const [kind, data, portIds, memorySizes] = message;
    if (kind !== 0) return { data: ['print', kind, data] };
    const reader = new MessageReader(data);
    reader.ports = portIds.map((id) => messaging().portOver(new Link(id)));
    try {
      for (const [place, size] of memorySizes.entries()) {
        const buffer = binding.copyOf(place) ?? new SharedArrayBuffer(size);
        share(buffer, place);
        reader.transferArrayBuffer(place, buffer);
      }
      reader.readHeader();
      return { data: reader.readValue(), ports: reader.ports };
    } catch (error) {
      return { type: 'messageerror', data: error };
    }
  }
}

module.exports = { Link };
