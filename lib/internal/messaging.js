// Message channels. One whose ends are both in this guest needs nothing of the host. It gets a link when an end leaves.

const { DOMException } = require('internal/dom_exception');
const { codedError, missingArgs } = require('internal/errors');
const { standIn } = require('internal/callable_class');
const { Event } = require('internal/events/event');
const { EventTarget, defineEventHandler, stateOf } = require('internal/events/event_target');
const { eventForMessage } = require('internal/events/message_event');
const { NodeEventTarget } = require('internal/events/node_event_target');
const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { setImmediate } = require('internal/loop/immediates');
const { clearInterval, setInterval } = require('internal/loop/timers');
const { Queue } = require('internal/queue');
const cloning = require('internal/structured_clone');
const { defineHidden, defineInspect, defineInterface, inspectAs, kInspect, kTransfer } = require('internal/webidl');

const { cloneWithTransfer, dataCloneError } = cloning;

const INTERNAL = Symbol('internal');
const LONGEST_DELAY = 2 ** 31 - 1;
const MOST_IN_A_TURN = 1000;

/** @typedef {{ data: unknown, ports?: unknown[], type?: string }} Message */
/** @typedef {InstanceType<typeof import('internal/worker/link').Link>} Link */

/** Where the messages for one end wait. It outlives a port that is transferred. */
class Inbox {
  /** @type {InstanceType<typeof Queue<Message>>} */
  messages = new Queue();
  /** @type {object | undefined} */
  owner;
  /** @type {Inbox | undefined} */
  peer;
  /** In place of `messages` and `peer`, once the other end may be in another guest. @type {Link | undefined} */
  link;
  isStarted = false;
  /** Closing waits behind the messages that were sent first. */
  isClosing = false;
  isClosed = false;
  /** The asynchronous context of its events. @type {unknown} */
  frame;
  #isScheduled = false;
  #isDispatching = false;
  /** Nothing but a timer can hold the loop open from inside the guest. @type {unknown} */
  #keeper;

  get hasRef() {
    return this.#keeper !== undefined;
  }

  /** @param {boolean} isKept */
  keepAlive(isKept) {
    if (isKept && !this.isClosed) {
      this.#keeper ??= setInterval(() => {}, LONGEST_DELAY);
    } else {
      clearInterval(this.#keeper);
      this.#keeper = undefined;
    }
  }

  /** How many messages have come. */
  get waiting() {
    const count = this.link?.waiting() ?? 0;
    if (count < 0) this.#unlink();
    return this.messages.length + Math.max(count, 0);
  }

  /** @param {Link} link */
  connect(link) {
    this.link = link;
    this.peer = undefined;
    link.listen(() => this.#deliver());
  }

  #unlink() {
    this.link?.close();
    this.link = undefined;
    this.isClosing = true;
  }

  /** @returns {Message | undefined} */
  take() {
    return this.messages.length > 0 ? this.messages.take() : this.link?.take();
  }

  /** @param {Message} message */
  receive(message) {
    if (this.isClosing) return;
    this.messages.put(message);
    this.schedule();
  }

  /** @param {boolean} dropsMessages */
  close(dropsMessages) {
    // As in Node, a port that is closed by its own listener still emits what it had.
    if (this.#isDispatching && this.owner instanceof MessagePort) {
      for (let count = this.link?.waiting() ?? 0; count > 0; count--)
        this.messages.put(/** @type {Message} */ (this.link?.take()));
    } else if (dropsMessages) this.messages = new Queue();
    this.#unlink();
    this.schedule();
  }

  schedule() {
    if (this.#isScheduled || this.isClosed) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#deliver();
    });
  }

  /** @param {object} event */
  #dispatch(event) {
    this.#isDispatching = true;
    runCallback(() => stateOf(this.owner).dispatch(event), undefined, [], this.frame ?? context.current);
    this.#isDispatching = false;
  }

  /** @param {number} [count] */
  dispatchWaiting(count = Infinity) {
    for (let left = count; left > 0 && this.isStarted; left--) {
      const message = this.take();
      if (message === undefined) return;
      this.#dispatch(eventForMessage(message.type ?? 'message', message.data, message.ports));
    }
  }

  #deliver() {
    // Only those already here, so that two ends that answer each other leave the loop its turns.
    this.dispatchWaiting(this.link === undefined ? this.waiting : Math.min(this.waiting, MOST_IN_A_TURN));
    if (this.waiting > 0 && this.isStarted) this.schedule();
    if (!this.isClosing || this.isClosed || this.messages.length > 0) return;
    this.isClosed = true;
    this.keepAlive(false);
    if (this.owner instanceof MessagePort) this.#dispatch(new Event('close'));
    context.tracker?.close(this.frame);
  }
}

/** @type {WeakMap<object, Inbox>} */
const inboxes = new WeakMap();

/** @param {object} owner */
function inboxOf(owner) {
  const inbox = inboxes.get(owner);
  if (inbox === undefined) throw codedError(TypeError, 'ERR_INVALID_THIS', 'Illegal invocation');
  return inbox;
}

/** @param {object} owner @param {Inbox} inbox */
function attach(owner, inbox) {
  inbox.owner = owner;
  inboxes.set(owner, inbox);
}

const notConstructible = () => codedError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Illegal constructor');

/** @param {unknown} options a transfer list, or `{ transfer }` @returns {object[]} */
function transferListIn(options) {
  if (options === undefined || options === null) return [];
  const isDictionary = typeof options === 'object' && !(Symbol.iterator in options);
  const list = isDictionary ? Reflect.get(options, 'transfer') : options;
  if (list === undefined) return [];
  const iterator = Object(list) === list ? list[Symbol.iterator]?.() : undefined;
  if (typeof iterator?.next === 'function') return [...{ [Symbol.iterator]: () => iterator }];
  const name = isDictionary ? 'options.transfer' : 'transferList';
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `Optional ${name} argument must be an iterable`);
}

class MessagePort extends NodeEventTarget {
  /** @param {unknown} [token] @param {Inbox} [inbox] */
  constructor(token = undefined, inbox = new Inbox()) {
    if (token !== INTERNAL) throw notConstructible();
    super();
    attach(this, inbox);
    context.tracker?.close(inbox.frame);
    inbox.frame = context.tracker?.open('MESSAGEPORT', this, false) ?? context.current;
    stateOf(this).onChange = (type, count) => {
      if (type !== 'message') return;
      inboxOf(this).keepAlive(count > 0);
      if (count > 0) this.start();
      else inboxOf(this).isStarted = false;
    };
  }

  /** @param {unknown} value @param {unknown} [options] */
  postMessage(value, options = undefined) {
    const inbox = inboxOf(this);
    if (arguments.length === 0) throw missingArgs('value');
    const transfer = transferListIn(options);
    if (transfer.includes(this)) throw dataCloneError('Transfer list contains source port');
    if (inbox.link !== undefined) return inbox.link.post(value, transfer);
    const isSentToItself = inbox.peer !== undefined && transfer.some((item) => inboxes.get(item) === inbox.peer);
    const { value: data, moved } = cloneWithTransfer(value, transfer);
    if (!isSentToItself)
      return inbox.peer?.receive({ data, ports: moved.filter((item) => item instanceof MessagePort) });
    process.emitWarning('The target port was posted to itself, and the communication channel was lost');
    this.close();
  }

  start() {
    const inbox = inboxOf(this);
    inbox.isStarted = true;
    if (inbox.waiting > 0 || inbox.isClosing) inbox.schedule();
  }

  /** @param {Function} [callback] */
  close(callback) {
    const inbox = inboxOf(this);
    if (typeof callback === 'function') this.once('close', callback);
    inbox.close(true);
    if (inbox.peer?.isClosing === false) inbox.peer.close(false);
  }

  ref() {
    inboxOf(this).keepAlive(true);
  }

  unref() {
    inboxOf(this).keepAlive(false);
  }

  hasRef() {
    return inboxOf(this).hasRef;
  }

  [kTransfer]() {
    const inbox = inboxOf(this);
    if (inbox.isClosed || (inbox.isClosing && inbox.messages.length === 0)) {
      throw dataCloneError('MessagePort in transfer list is already detached');
    }
    return () => {
      inbox.isStarted = false;
      inbox.keepAlive(false);
      attach(this, new Inbox());
      this.close();
      return new MessagePort(INTERNAL, inbox);
    };
  }
}

class MessageChannel {
  constructor() {
    const [first, second] = [new Inbox(), new Inbox()];
    first.peer = second;
    second.peer = first;
    this.port1 = new MessagePort(INTERNAL, first);
    this.port2 = new MessagePort(INTERNAL, second);
  }
}

/** @param {Link} link */
function portOver(link) {
  const inbox = new Inbox();
  inbox.connect(link);
  return new MessagePort(INTERNAL, inbox);
}

/**
 * The link of a port that is about to leave this guest. Its peer gets the other end, and what either has yet to read
 * goes through.
 * @param {object} port
 * @returns {Link}
 */
function linkOf(port) {
  const inbox = inboxOf(port);
  if (inbox.link !== undefined) return inbox.link;
  const { peer } = inbox;
  const [own, other] = require('internal/worker/link').Link.pair();
  /** @param {Inbox} from @param {Link} through */
  const forward = ({ messages }, through) => {
    while (messages.length > 0) {
      const { data, ports = [] } = messages.take();
      through.post(data, /** @type {object[]} */ (ports));
    }
  };
  forward(inbox, other);
  if (peer === undefined || peer.isClosing) other.close();
  else {
    forward(peer, own);
    peer.connect(other);
  }
  return own;
}

let hasOtherThreads = false;

/** @param {Inbox} inbox @param {string} name */
const tuneIn = (inbox, name) => inbox.connect(require('internal/worker/link').Link.broadcast(name));

/** From now on, broadcasts go through the host. */
function expectOtherThreads() {
  hasOtherThreads = true;
  for (const [name, audience] of audiences) for (const inbox of audience) tuneIn(inbox, name);
  audiences.clear();
}

/** The inboxes of the open channels, by name. @type {Map<string, Set<Inbox>>} */
const audiences = new Map();

class BroadcastChannel extends EventTarget {
  #name;

  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this.#name = `${name}`;
    const inbox = new Inbox();
    inbox.isStarted = true;
    inbox.keepAlive(true);
    attach(this, inbox);
    if (hasOtherThreads) tuneIn(inbox, this.#name);
    else audiences.set(this.#name, (audiences.get(this.#name) ?? new Set()).add(inbox));
  }

  get name() {
    inboxOf(this);
    return this.#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const own = inboxOf(this);
    if (arguments.length === 0) throw missingArgs('message');
    if (own.isClosing) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    if (own.link !== undefined) return own.link.post(message, []);
    const data = cloning.structuredClone(message);
    for (const inbox of audiences.get(this.#name) ?? []) {
      // Its own too, so that they are all served in the order in which they were made.
      if (inbox === own) inbox.schedule();
      else inbox.receive({ data: cloning.structuredClone(data) });
    }
  }

  close() {
    const inbox = inboxOf(this);
    inbox.close(true);
    audiences.get(this.#name)?.delete(inbox);
    if (audiences.get(this.#name)?.size === 0) audiences.delete(this.#name);
  }

  ref() {
    inboxOf(this).keepAlive(true);
    return this;
  }

  unref() {
    inboxOf(this).keepAlive(false);
    return this;
  }
}

for (const Class of [MessagePort, BroadcastChannel]) {
  defineInterface(Class);
  defineEventHandler(Class, 'message');
  defineEventHandler(Class, 'messageerror');
}
defineHidden(
  MessagePort.prototype,
  kInspect,
  /** @this {MessagePort} @param {number} depth @param {object} options */
  function (depth, options) {
    if (!inboxes.has(this)) return this;
    return inspectAs(
      'MessagePort [EventTarget]',
      { active: !inboxOf(this).isClosed, refed: this.hasRef() },
      depth,
      options,
    );
  },
);
defineInspect(BroadcastChannel, (channel) => ({ name: channel.name, active: !inboxOf(channel).isClosing }));

/** @param {object} port */
function moveMessagePortToContext(port) {
  if (inboxOf(port).isClosing)
    throw codedError(Error, 'ERR_CLOSED_MESSAGE_PORT', 'Cannot send data on closed MessagePort');
  throw require('internal/errors').unsupported('worker_threads.moveMessagePortToContext()');
}

/** @param {object} port */
function receiveMessageOnPort(port) {
  const inbox = inboxes.get(port);
  if (inbox === undefined) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  const message = inbox.take();
  if (message === undefined) return undefined;
  inbox.schedule();
  if (message.type !== undefined) throw message.data;
  return { message: message.data };
}

module.exports = {
  BroadcastChannel,
  MessageChannel: standIn(function (/** @type {unknown[]} */ ...args) {
    if (new.target !== undefined) return Reflect.construct(MessageChannel, args, new.target);
    throw codedError(
      TypeError,
      'ERR_CONSTRUCT_CALL_REQUIRED',
      "Class constructor MessageChannel cannot be invoked without 'new'",
    );
  }, MessageChannel),
  MessagePort: standIn(function () {
    throw notConstructible();
  }, MessagePort),
  /** Emits all that has come to a port, now. @param {object} port */
  drainPort: (port) => inboxOf(port).dispatchWaiting(),
  expectOtherThreads,
  linkOf,
  moveMessagePortToContext,
  portOver,
  isMarkedAsUntransferable: cloning.isMarkedAsUntransferable,
  markAsUncloneable: cloning.markAsUncloneable,
  markAsUntransferable: cloning.markAsUntransferable,
  receiveMessageOnPort,
};
