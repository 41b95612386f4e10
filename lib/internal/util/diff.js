// The shortest edit from one list to another, by Myers' algorithm.

const { validateString, validateStringArray } = require('internal/validators');

/** @typedef {[side: -1 | 0 | 1, item: string]} Edit 1 is only in the actual list, -1 only in the expected one */

/** The search keeps memory that grows with the square of this. Past it, what is left counts as replaced whole. */
const MAX_EDITS = 2000;

/**
 * @param {ArrayLike<string>} actual
 * @param {ArrayLike<string>} expected
 * @param {(a: string, b: string) => boolean} [isSame]
 * @returns {Edit[]}
 */
function editScript(actual, expected, isSame = (a, b) => a === b) {
  /** After each number of edits: how far into `actual` each diagonal gets, from the lowest diagonal up. @type {Int32Array[]} */
  const rounds = [];
  /** @param {number} edits @param {number} slot */
  const comesByInsertion = (edits, slot) =>
    slot === 0 || (slot < edits && rounds[edits - 1][slot - 1] < rounds[edits - 1][slot]);

  /** @param {number} lastRound @param {number} lastSlot */
  function retrace(lastRound, lastSlot) {
    /** @type {Edit[]} */
    const script = [];
    for (let edits = lastRound, slot = lastSlot; edits >= 0; edits--) {
      const isInsertion = comesByInsertion(edits, slot);
      const start = edits === 0 ? 0 : isInsertion ? rounds[edits - 1][slot] : rounds[edits - 1][slot - 1] + 1;
      for (let x = rounds[edits][slot] - 1; x >= start; x--) {
        const twin = expected[x - (2 * slot - edits)];
        script.push([0, twin.length > actual[x].length ? twin : actual[x]]);
      }
      if (edits === 0) break;
      script.push(isInsertion ? [-1, expected[start - (2 * slot - edits) - 1]] : [1, actual[start - 1]]);
      if (!isInsertion) slot--;
    }
    return script.reverse();
  }

  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    const reach = new Int32Array(edits + 1);
    rounds.push(reach);
    for (let slot = 0; slot <= edits; slot++) {
      let x = 0;
      if (edits > 0) x = comesByInsertion(edits, slot) ? rounds[edits - 1][slot] : rounds[edits - 1][slot - 1] + 1;
      let y = x - (2 * slot - edits);
      for (; x < actual.length && y < expected.length && isSame(actual[x], expected[y]); y++) x++;
      reach[slot] = x;
      if (x >= actual.length && y >= expected.length) return retrace(edits, slot);
    }
  }
  return [
    ...Array.from(actual, (item) => /** @type {Edit} */ ([1, item])),
    ...Array.from(expected, (item) => /** @type {Edit} */ ([-1, item])),
  ];
}

/** @param {string | string[]} actual @param {string | string[]} expected */
function diff(actual, expected) {
  if (actual === expected) return [];
  void (Array.isArray(actual) ? validateStringArray : validateString)(actual, 'actual');
  void (Array.isArray(expected) ? validateStringArray : validateString)(expected, 'expected');
  return editScript(
    typeof actual === 'string' ? actual.split('') : actual,
    typeof expected === 'string' ? expected.split('') : expected,
  );
}

module.exports = { diff, editScript };
