// When the steady clock read 0, as a date. A worker has its parent's clock, and so is given its parent's figure.

const { onStart } = require('internal/process/start');

/** @type {number | undefined} */
let origin;
onStart(() => {
  origin = undefined;
});

function timeOrigin() {
  origin ??= Date.now() - internalBinding('loop').now();
  return origin;
}

/** @param {number} given */
function setTimeOrigin(given) {
  origin = given;
}

module.exports = { setTimeOrigin, timeOrigin };
