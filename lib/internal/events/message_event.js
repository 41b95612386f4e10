const { invalidArgType } = require('internal/errors');
const { Event } = require('internal/events/event');
const { addRefusals } = require('internal/refusals');
const { defineInterface, forbidCloning, toSequence, toUSVString } = require('internal/webidl');

/** @param {unknown} port @param {string} name */
function checkedPort(port, name) {
  if (!(port instanceof require('internal/messaging').MessagePort)) throw invalidArgType(name, 'MessagePort', port);
  return port;
}

class MessageEvent extends Event {
  #fields;

  /** @param {string} type @param {any} [init] */
  constructor(type, init = undefined) {
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    /** @type {readonly unknown[]} */
    const checked = Object.freeze(toSequence(ports, 'ports').map((port) => checkedPort(port, 'init.ports')));
    this.#fields = { data, origin: toUSVString(origin), lastEventId: `${lastEventId}`, source, ports: checked };
    if (source !== null) checkedPort(source, 'init.source');
  }

  get data() {
    return this.#fields.data;
  }

  get origin() {
    return this.#fields.origin;
  }

  get lastEventId() {
    return this.#fields.lastEventId;
  }

  get source() {
    return this.#fields.source;
  }

  get ports() {
    return this.#fields.ports;
  }
}

addRefusals(MessageEvent.prototype, 'messageEvent', 'initMessageEvent');
forbidCloning(MessageEvent);
defineInterface(MessageEvent);

module.exports = { MessageEvent };
