const { onStart } = require('internal/process/start');

/** The sections that `NODE_DEBUG` names. @type {RegExp | undefined} */
let wanted;
onStart(() => {
  wanted = undefined;
});

/** @param {string} section */
function isEnabled(section) {
  if (wanted === undefined) {
    const escaped = (process.env.NODE_DEBUG ?? '').replace(/[^\w*,]/g, '\\$&');
    wanted = new RegExp(`^(?:${escaped.replaceAll('*', '.*').replaceAll(',', '|')})$`, 'i');
  }
  return section !== '' && wanted.test(section);
}

/**
 * @param {string} section
 * @param {(log: Function) => void} [onFirstUse]
 * @returns {((...values: unknown[]) => void) & { enabled: boolean }}
 */
function debuglog(section, onFirstUse) {
  const name = `${section}`.toUpperCase();
  let isUsed = false;
  /** @param {...unknown} values */
  const logger = (...values) => {
    if (!isUsed) {
      isUsed = true;
      if (typeof onFirstUse === 'function') onFirstUse(logger);
    }
    if (!isEnabled(name)) return;
    const { formatValues } = require('internal/util/format');
    const options = { colors: require('internal/util/should_colorize').shouldColorize(process.stderr) };
    process.stderr.write(`${name} ${formatValues(options, [process.pid])}: ${formatValues(options, values)}\n`);
  };
  return /** @type {ReturnType<typeof debuglog>} */ (
    Object.defineProperty(logger, 'enabled', { get: () => isEnabled(name), configurable: true, enumerable: true })
  );
}

module.exports = { debuglog };
