const { invalidArgType } = require('internal/errors');
const { colors } = require('internal/util/inspect/colors');
const { shouldColorize } = require('internal/util/should_colorize');
const { validateBoolean, validateOneOf, validateString } = require('internal/validators');

/** Bold and dim share the code that ends them, so an inner one's end must stay. */
const NORMAL_INTENSITY = 22;

/** @param {Options} stream */
const isStream = (stream) =>
  ['write', 'pipe', 'getReader', 'getWriter'].some((method) => typeof stream?.[method] === 'function');

/** @param {string} text @param {[number, number]} codes */
function wrap(text, [on, off]) {
  const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
  const resume = off === NORMAL_INTENSITY ? close + open : open;
  const tail = text.endsWith(close) ? close : '';
  return open + text.slice(0, text.length - tail.length).replaceAll(close, resume) + tail + close;
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: unknown }} [options]
 */
function styleText(format, text, { validateStream = true, stream = undefined } = {}) {
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  const target = validateStream && (stream ?? process.stdout);
  if (validateStream && !isStream(/** @type {Options} */ (target)))
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], target);
  const names = [format].flat().filter((name) => name !== 'none');
  for (const name of names) {
    if (typeof name !== 'string' || !(name in colors))
      validateOneOf(name, 'format', Object.getOwnPropertyNames(colors));
  }
  if (validateStream && !shouldColorize(/** @type {object} */ (target))) return text;
  return names.reduceRight((styled, name) => wrap(styled, colors[name]), text);
}

module.exports = { styleText };
