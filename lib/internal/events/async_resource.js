const EventEmitter = require('events');
const { validateString } = require('internal/validators');

const { AsyncResource } = require('async_hooks');

class EventEmitterReferencingAsyncResource extends AsyncResource {
  #emitter;

  /** @param {EventEmitterAsyncResource} emitter @param {string} type @param {object} [options] */
  constructor(emitter, type, options) {
    super(type, options);
    this.#emitter = emitter;
  }

  get eventEmitter() {
    return this.#emitter;
  }
}

/** An emitter whose listeners run in the asynchronous context that it was made in. */
class EventEmitterAsyncResource extends EventEmitter {
  /** @type {EventEmitterReferencingAsyncResource} */
  #resource;

  /** @param {string | { name?: string, captureRejections?: boolean }} [nameOrOptions] */
  constructor(nameOrOptions = undefined) {
    const options = typeof nameOrOptions === 'string' ? { name: nameOrOptions } : nameOrOptions;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new EventEmitterReferencingAsyncResource(this, options?.name || new.target.name, options);
  }

  /** @param {PropertyKey} name @param {...unknown} args @returns {boolean} */
  emit(name, ...args) {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
}

module.exports = { EventEmitterAsyncResource };
