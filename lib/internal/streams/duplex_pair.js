const { Duplex } = require('stream');

/** Two duplex streams, each of which reads what the other writes. @param {object} [options] */
function duplexPair(options) {
  const sides = [new Duplex(options), new Duplex(options)];
  /** By side, the callback of a write that the other has yet to read. @type {(Function | undefined)[]} */
  const unread = [];
  sides.forEach((side, index) => {
    const other = sides[1 - index];
    side._read = () => {
      const callback = unread[1 - index];
      unread[1 - index] = undefined;
      callback?.();
    };
    side._write = (
      /** @type {{ length?: number }} */ chunk,
      /** @type {string} */ _,
      /** @type {Function} */ callback,
    ) => {
      if (chunk.length === 0) return process.nextTick(callback);
      other.push(chunk);
      unread[index] = callback;
    };
    side._final = (/** @type {Callback} */ callback) => {
      other.on('end', callback);
      other.push(null);
    };
  });
  return sides;
}

module.exports = { duplexPair };
