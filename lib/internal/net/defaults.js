// How a connection chooses among a name's addresses when its options do not say.

const { getFlag, onStart } = require('internal/process/start');
const { validateBoolean, validateInt32 } = require('internal/validators');

const SHORTEST_ATTEMPT_MS = 10;

/** @type {{ autoSelect?: boolean, attemptMs?: number }} */
let chosen = {};
onStart(() => {
  chosen = {};
});

/** @param {number} value @param {string} name */
function attemptTimeout(value, name) {
  validateInt32(value, name, 1);
  return Math.max(value, SHORTEST_ATTEMPT_MS);
}

const getDefaultAutoSelectFamily = () => chosen.autoSelect ?? !getFlag('no-network-family-autoselection');

/** @param {boolean} value */
function setDefaultAutoSelectFamily(value) {
  validateBoolean(value, 'value');
  chosen.autoSelect = value;
}

const getDefaultAutoSelectFamilyAttemptTimeout = () =>
  chosen.attemptMs ?? Number(getFlag('network-family-autoselection-attempt-timeout') ?? 250);

/** @param {number} value */
function setDefaultAutoSelectFamilyAttemptTimeout(value) {
  chosen.attemptMs = attemptTimeout(value, 'value');
}

module.exports = {
  attemptTimeout,
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
};
