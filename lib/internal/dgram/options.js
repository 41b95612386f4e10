// The methods of a UDP socket that read or change one of the system's settings.

const { missingArgs } = require('internal/errors');
const { validateNumber, validateString } = require('internal/validators');

const binding = internalBinding('datagrams');

/** @param {unknown} value */
const optionalText = (value) => (value ? `${value}` : undefined);

/** @param {(socket: object) => number} idOf throws for a closed socket @returns {Record<string, Function>} */
function settingMethods(idOf) {
  /** @type {Record<string, (id: number, ...args: unknown[]) => unknown>} */
  const methods = {
    setBroadcast: (id, flag) => binding.setFlag(id, 'setBroadcast', Boolean(flag)),
    setMulticastLoopback(id, flag) {
      binding.setFlag(id, 'setMulticastLoopback', Boolean(flag));
      return flag;
    },
    setMulticastInterface(id, address) {
      validateString(address, 'interfaceAddress');
      binding.setMulticastInterface(id, `${address}`);
    },
  };
  for (const name of /** @type {const} */ (['setTTL', 'setMulticastTTL'])) {
    methods[name] = (id, hops) => {
      validateNumber(hops, 'ttl');
      binding.setNumber(id, name, Number(hops));
      return hops;
    };
  }
  for (const side of /** @type {const} */ (['Recv', 'Send'])) {
    methods[`get${side}BufferSize`] = (id) => binding.measure(id, `get${side}BufferSize`);
    methods[`set${side}BufferSize`] = (id, size) =>
      binding.setNumber(id, `set${side}BufferSize`, typeof size === 'number' ? size : -1);
  }
  for (const name of /** @type {const} */ (['getSendQueueCount', 'getSendQueueSize'])) {
    methods[name] = (id) => binding.measure(id, name);
  }
  for (const change of /** @type {const} */ (['add', 'drop'])) {
    methods[`${change}Membership`] = (id, group, local) => {
      if (!group) throw missingArgs('multicastAddress');
      binding.setMembership(id, change, `${group}`, undefined, optionalText(local));
    };
    methods[`${change}SourceSpecificMembership`] = (id, source, group, local) => {
      validateString(source, 'sourceAddress');
      validateString(group, 'groupAddress');
      binding.setMembership(id, change, `${group}`, `${source}`, optionalText(local));
    };
  }
  return Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [
      name,
      /** @this {object} @param {...unknown} args */
      function (...args) {
        return method(idOf(this), ...args);
      },
    ]),
  );
}

module.exports = { settingMethods };
