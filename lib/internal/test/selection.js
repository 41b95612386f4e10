// Which tests run: those that patterns and `only` leave. The rest are not even reported.

const { invalidArgValue } = require('internal/errors');
const { getFlag } = require('internal/process/start');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */
/** @typedef {{ names?: RegExp[], skips?: RegExp[], only?: boolean, timeout?: number, forceExit?: boolean }} Settings */

/** It may be written as a literal, with flags. @param {string} text @param {string} option */
function toPattern(text, option) {
  const [, source = text, flags = ''] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidArgValue(option, text, `is an invalid regular expression. ${/** @type {Error} */ (error).message}`);
  }
}

/** @returns {Settings} */
function settingsFromFlags() {
  /** @param {string} flag */
  const patterns = (flag) =>
    /** @type {string[] | undefined} */ (getFlag(flag))?.map((/** @type {string} */ text) =>
      toPattern(text, `--${flag}`),
    );
  return {
    names: patterns('test-name-pattern'),
    skips: patterns('test-skip-pattern'),
    only: getFlag('test-only'),
    timeout: Number(getFlag('test-timeout')) || undefined,
    forceExit: getFlag('test-force-exit'),
  };
}

/** A pattern may match a task's name, an ancestor's, or all those names together. @param {Task} task @param {RegExp[]} patterns @returns {boolean} */
function matches(task, patterns) {
  if (task.parent === undefined) return false;
  const names = [task.name, task.lineage.join(' ').trim()];
  return (
    patterns.some((pattern) => names.some((name) => name.search(pattern) !== -1)) || matches(task.parent, patterns)
  );
}

/** @param {Task} task @param {Settings} settings @returns {boolean} */
function isNamed(task, settings) {
  const { names, skips } = settings;
  const isWanted = (!names || matches(task, names)) && !(skips && matches(task, skips));
  return isWanted || task.children.some((child) => isNamed(child, settings));
}

/** Asked as the task is about to start, when its suite has declared all of its tests. @param {Task} task @param {Settings} settings @param {boolean} heedsOnly */
function isSelected(task, settings, heedsOnly) {
  const isPassedOver = task.options.only === false || (task.parent?.runsOnlyMarked && !task.hasOnly);
  return !(heedsOnly && isPassedOver) && isNamed(task, settings);
}

module.exports = { isSelected, settingsFromFlags, toPattern };
