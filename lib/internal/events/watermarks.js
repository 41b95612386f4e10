/**
 * Lets a program see how far behind the reader of an iterator of events is.
 * @template {object} T
 * @param {T} iterator @param {{ length: number }} waiting @param {number} low @param {number} high @param {() => boolean} isPaused
 */
function showWatermarks(iterator, waiting, low, high, isPaused) {
  const marks = {
    get size() {
      return waiting.length;
    },
    low,
    high,
    get isPaused() {
      return isPaused();
    },
  };
  return Object.assign(iterator, { [Symbol.for('nodejs.watermarkData')]: marks });
}

module.exports = { showWatermarks };
