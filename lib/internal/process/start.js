// A heap image, ours or a user's snapshot, outlives the start that made it. Facts about one start are kept here.

/** @type {(() => void)[]} */
const resets = [];

/**
 * Registers a function that forgets or renews whatever a module learnt from an earlier start. It runs at every later
 * start from a snapshot, so it must be quick.
 * @param {() => void} reset
 */
function onStart(reset) {
  resets.push(reset);
}

function applyStart() {
  for (let index = 0; index < resets.length; index++) resets[index]();
}

/** @type {Flags | undefined} */
let flags;
onStart(() => {
  flags = undefined;
});

/**
 * A command-line option, by its long name without the dashes in front.
 * @template {string} Name
 * @param {Name} name
 * @returns {Flags[Name]}
 */
function getFlag(name) {
  flags ??= /** @type {Flags} */ (internalBinding('process').flags());
  return flags[name];
}

/** @param {string} name @param {unknown} value */
function setFlag(name, value) {
  flags = { ...(flags ?? internalBinding('process').flags()), [name]: value };
}

module.exports = { applyStart, getFlag, onStart, setFlag };
