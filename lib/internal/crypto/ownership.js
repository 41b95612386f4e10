// Programs need not finish with a hash or a cipher, so the host's half is also freed when the guest's is collected.

const { close } = require('internal/loop/resources');

/** The guest's halves are so small that they alone would bring on a collection too late. */
const OPEN_BETWEEN_COLLECTIONS = 2048;

let openSinceCollection = 0;
const abandoned = new FinalizationRegistry((/** @type {number} */ id) => close(id));

/** @param {object} owner @param {number} id */
function own(owner, id) {
  abandoned.register(owner, id, owner);
  if (++openSinceCollection > OPEN_BETWEEN_COLLECTIONS) {
    openSinceCollection = 0;
    internalBinding('engine').collectGarbage();
  }
  return id;
}

/** @param {object} owner @param {number} id */
function release(owner, id) {
  abandoned.unregister(owner);
  if (openSinceCollection > 0) openSinceCollection--;
  close(id);
}

module.exports = { own, release };
