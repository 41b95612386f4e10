// Domains are deprecated, but older packages still use them. The stack of entered ones follows callbacks and promises
// as the store of an `AsyncLocalStorage` does.

const EventEmitter = require('events');
const { AsyncLocalStorage } = require('internal/async_hooks/storage');
const { codedError, unsupported } = require('internal/errors');
const { setFirstTaker } = require('internal/process/uncaught');

const storage = new AsyncLocalStorage();
const entered = () => /** @type {Domain[] | undefined} */ (storage.getStore());
/** Null in a context that has never entered one, and undefined once all have been left. */
const active = () => (entered() === undefined ? null : entered()?.at(-1));

/** @typedef {Emitter & { domain?: Domain | null }} Member */

/** @param {object} target @param {Domain | null} domain */
const setDomain = (target, domain) =>
  Reflect.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true, enumerable: false });

/** @param {unknown} error @param {Domain} domain @param {object} fields */
function annotate(error, domain, fields) {
  if (Object(error) === error && setDomain(/** @type {object} */ (error), domain))
    Object.assign(/** @type {object} */ (error), fields);
  return error;
}

class Domain extends EventEmitter {
  /** @type {Member[]} */
  members = [];

  enter() {
    storage.enterWith([...(entered() ?? []), this]);
  }

  /** Leaves the domains entered since, too. */
  exit() {
    const position = entered()?.lastIndexOf(this) ?? -1;
    if (position >= 0) storage.enterWith(entered()?.slice(0, position));
  }

  /** If `fn` throws, the domain stays entered, which is how the error finds it. @param {Function} fn @param {...unknown} args */
  run(fn, ...args) {
    return runIn(this, fn, this, args);
  }

  /** @param {Member} emitter */
  add(emitter) {
    if (typeof emitter.emit !== 'function') throw unsupported('domain.add() of anything but an emitter');
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    setDomain(emitter, this);
    this.members.push(emitter);
  }

  /** @param {Member} emitter */
  remove(emitter) {
    emitter.domain = null;
    this.members = this.members.filter((member) => member !== emitter);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /** @this {unknown} */
    function runBound(/** @type {unknown[]} */ ...args) {
      return runIn(domain, callback, this, args);
    }
    setDomain(runBound, domain);
    return runBound;
  }

  /** @param {Function} callback gets all arguments but the first, unless that is an error */
  intercept(callback) {
    const domain = this;
    /** @this {unknown} */
    return function (/** @type {unknown} */ error, /** @type {unknown[]} */ ...args) {
      if (!(error instanceof Error)) return runIn(domain, callback, this, args);
      domain.emit('error', annotate(error, domain, { domainBound: callback, domainThrown: false }));
    };
  }
}

/** @param {Domain} domain @param {Function} callback @param {unknown} receiver @param {unknown[]} args */
function runIn(domain, callback, receiver, args) {
  domain.enter();
  const result = Reflect.apply(callback, receiver, args);
  domain.exit();
  return result;
}

/** Offers an uncaught error to the innermost domain, and what that throws to the next. @param {unknown} error @returns {boolean} */
function take(error) {
  const domain = active();
  if (!domain) return false;
  while (active() === domain) domain.exit();
  if (domain.listenerCount('error') === 0) return take(error);
  try {
    return domain.emit('error', annotate(error, domain, { domainThrown: true }));
  } catch (second) {
    if (take(second)) return true;
    throw second;
  }
}
setFirstTaker(take);

const statics = /** @type {typeof EventEmitter & { init(options: unknown): void }} */ (EventEmitter);
const { init } = statics;
/** @this {object} @param {unknown} options */
statics.init = function (options) {
  setDomain(this, this instanceof Domain ? null : (active() ?? null));
  return Reflect.apply(init, this, [options]);
};

const { emit } = EventEmitter.prototype;
/** @this {Member} @param {...unknown} args */
EventEmitter.prototype.emit = function (...args) {
  const { domain } = this;
  if (!(domain instanceof Domain) || this === process) return Reflect.apply(emit, this, args);
  if (args[0] !== 'error' || this.listenerCount('error') > 0) return runIn(domain, emit, this, args);
  const error = args[1] || codedError(Error, 'ERR_UNHANDLED_ERROR', 'Unhandled error.');
  domain.emit('error', annotate(error, domain, { domainEmitter: this, domainThrown: false }));
  return false;
};

const create = () => new Domain();
const activeProperty = { get: active, enumerable: true, configurable: true };
Object.defineProperty(process, 'domain', activeProperty);
module.exports = Object.defineProperty({ Domain, create, createDomain: create }, 'active', activeProperty);
