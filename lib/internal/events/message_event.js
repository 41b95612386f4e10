const { Event } = require('internal/events/event');
const { addRefusals } = require('internal/refusals');
const { defineInterface, forbidCloning, toUSVString } = require('internal/webidl');

/** @param {unknown} value */
const show = (value) => require('internal/util/inspect').inspect(value);
/** @param {string} reason */
const refusal = (reason) => new TypeError(`MessageEvent constructor: ${reason}.`);

/** @param {unknown} port @param {string} name */
function checkedPort(port, name) {
  if (port instanceof require('internal/messaging').MessagePort) return port;
  throw refusal(`Expected eventInitDict.${name} ("${show(port)}") to be an instance of MessagePort`);
}

/** An event for what has come to a port, where undefined stays undefined.
 * @type {(type: string, data: unknown, ports?: unknown[]) => MessageEvent} */
let eventForMessage;

class MessageEvent extends Event {
  #fields;

  static {
    eventForMessage = (type, data, ports) => {
      const event = new MessageEvent(type, ports?.length ? { ports } : undefined);
      event.#fields.data = data;
      return event;
    };
  }

  /** @param {string} type @param {Fields & { ports?: Iterable<unknown> }} [init] */
  constructor(type, init = undefined) {
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    if (Object(ports) !== ports || !ports[Symbol.iterator])
      throw refusal(`eventInitDict.ports (${show(ports)}) is not iterable`);
    /** @type {readonly unknown[]} */
    const checked = Object.freeze(Array.from(ports, (port, index) => checkedPort(port, `ports[${index}]`)));
    this.#fields = { data, origin: toUSVString(origin), lastEventId: `${lastEventId}`, source, ports: checked };
    if (source !== null) checkedPort(source, 'source');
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

module.exports = { MessageEvent, eventForMessage };
