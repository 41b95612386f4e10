/** @param {any} value @param {object} [_options] @returns {string} */
const inspect = (value, _options) =>
  value instanceof Error ? `${value.stack}` : (JSON.stringify(value) ?? String(value));

module.exports = { inspect };
