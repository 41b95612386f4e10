// Message channels whose ends are all in this guest.

const { DOMException } = require('internal/dom_exception');
const { codedError, illegalConstructor, missingArgs } = require('internal/errors');
const { Event } = require('internal/events/event');
const { EventTarget, defineEventHandler, stateOf } = require('internal/events/event_target');
const { MessageEvent } = require('internal/events/message_event');
const { NodeEventTarget } = require('internal/events/node_event_target');
const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { setImmediate } = require('internal/loop/immediates');
const { clearInterval, setInterval } = require('internal/loop/timers');
const { Queue } = require('internal/queue');
const cloning = require('internal/structured_clone');
const { defineInspect, defineInterface, kTransfer, toSequence } = require('internal/webidl');

const { cloneWithTransfer, dataCloneError } = cloning;

const INTERNAL = Symbol('internal');
const LONGEST_DELAY = 2 ** 31 - 1;

/** Where the messages for one end wait. It outlives a port that is transferred. */
class Inbox {
  /** @type {InstanceType<typeof Queue<{ data: unknown, ports?: unknown[] }>>} */
  messages = new Queue();
  /** @type {object | undefined} */
  owner;
  /** @type {Inbox | undefined} */
  peer;
  isStarted = false;
  /** Closing waits behind the messages that were sent first. */
  isClosing = false;
  isClosed = false;
  #isScheduled = false;
  /** Nothing but a timer can hold the loop open from inside the guest. @type {any} */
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

  /** @param {{ data: unknown, ports?: unknown[] }} message */
  receive(message) {
    if (this.isClosing) return;
    this.messages.put(message);
    this.schedule();
  }

  /** @param {boolean} dropsMessages */
  close(dropsMessages) {
    if (dropsMessages) this.messages = new Queue();
    this.isClosing = true;
    this.schedule();
  }

  schedule() {
    if (this.#isScheduled || this.isClosed) return;
    this.#isScheduled = true;
    setImmediate(() => this.#deliver());
  }

  /** @param {object} event */
  #dispatch(event) {
    runCallback(() => stateOf(this.owner).dispatch(event), undefined, [], context.current);
  }

  #deliver() {
    this.#isScheduled = false;
    // Only those already here, so that two ends that answer each other leave the loop its turns.
    for (let count = this.messages.length; count > 0 && this.isStarted && this.messages.length > 0; count--) {
      this.#dispatch(new MessageEvent('message', this.messages.take()));
    }
    if (!this.isClosing || this.isClosed || this.messages.length > 0) return;
    this.isClosed = true;
    this.keepAlive(false);
    if (this.owner instanceof MessagePort) this.#dispatch(new Event('close'));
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

class MessagePort extends NodeEventTarget {
  /** @param {unknown} [token] @param {Inbox} [inbox] */
  constructor(token = undefined, inbox = new Inbox()) {
    if (token !== INTERNAL) throw illegalConstructor();
    super();
    attach(this, inbox);
    stateOf(this).onChange = (type, count) => {
      if (type !== 'message') return;
      inboxOf(this).keepAlive(count > 0);
      if (count > 0) this.start();
      else inboxOf(this).isStarted = false;
    };
  }

  /** @param {unknown} value @param {any} [options] a transfer list, or `{ transfer }` */
  postMessage(value, options = undefined) {
    const { peer } = inboxOf(this);
    if (arguments.length === 0) throw missingArgs('value');
    const isDictionary = typeof options === 'object' && options?.[Symbol.iterator] === undefined;
    const transfer = toSequence((isDictionary ? options?.transfer : options) ?? [], 'Optional transferList argument');
    if (transfer.includes(this)) throw dataCloneError('Transfer list contains source port');
    const { value: data, moved } = cloneWithTransfer(value, transfer);
    peer?.receive({ data, ports: moved.filter((item) => item instanceof MessagePort) });
  }

  start() {
    const inbox = inboxOf(this);
    inbox.isStarted = true;
    if (inbox.messages.length > 0) inbox.schedule();
  }

  /** @param {Function} [callback] */
  close(callback) {
    const inbox = inboxOf(this);
    if (typeof callback === 'function') this.once('close', callback);
    inbox.close(true);
    inbox.peer?.close(false);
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
    audiences.set(this.#name, (audiences.get(this.#name) ?? new Set()).add(inbox));
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const own = inboxOf(this);
    if (arguments.length === 0) throw missingArgs('message');
    if (own.isClosing) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    const data = cloning.structuredClone(message);
    for (const inbox of audiences.get(this.#name) ?? []) {
      if (inbox !== own) inbox.receive({ data: cloning.structuredClone(data) });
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
defineInspect(MessagePort, (port) => ({ active: !inboxOf(port).isClosed, refed: port.hasRef() }));
defineInspect(BroadcastChannel, (channel) => ({ name: channel.name, active: !inboxOf(channel).isClosing }));

/** @param {any} port */
function receiveMessageOnPort(port) {
  const messages = inboxes.get(port)?.messages;
  if (messages === undefined) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  }
  if (messages.length === 0) return undefined;
  inboxOf(port).schedule();
  return { message: messages.take().data };
}

module.exports = {
  BroadcastChannel,
  MessageChannel,
  MessagePort,
  isMarkedAsUntransferable: cloning.isMarkedAsUntransferable,
  markAsUncloneable: cloning.markAsUncloneable,
  markAsUntransferable: cloning.markAsUntransferable,
  receiveMessageOnPort,
};
