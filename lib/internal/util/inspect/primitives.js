/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */

const NEEDS_CARE = /[\x00-\x1f'\\\x7f-\x9f\ud800-\udfff]/;
const UNPRINTABLE = /[\x00-\x1f\\\x7f-\x9f\ud800-\udfff]/gu;
/** @type {Record<string, string>} */
const SHORT_ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };
/** Shorter strings stay on one line whatever they hold. */
const MIN_SPLIT_LENGTH = 16;

/** @param {string} character */
function escapeCharacter(character) {
  const code = character.charCodeAt(0);
  if (code > 0xff) return `\\u${code.toString(16)}`;
  return SHORT_ESCAPES[character] ?? `\\x${code.toString(16).toUpperCase().padStart(2, '0')}`;
}

/** @param {string} text */
const escapeText = (text) => text.replace(UNPRINTABLE, escapeCharacter).replaceAll("'", "\\'");

/** Picks the quotes that need no escaping. @param {string} text */
function quote(text) {
  if (!NEEDS_CARE.test(text)) return `'${text}'`;
  if (text.includes("'")) {
    const mark = !text.includes('"') ? '"' : !text.includes('`') && !text.includes('${') ? '`' : '';
    if (mark !== '') return mark + text.replace(UNPRINTABLE, escapeCharacter) + mark;
  }
  return `'${escapeText(text)}'`;
}

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number | bigint} number @param {boolean} [separated] */
function numberText(number, separated) {
  if (number === 0 && 1 / number < 0) return '-0';
  let text = `${number}`;
  if (separated && !text.includes('e')) {
    const [whole, fraction] = text.split('.');
    text = whole.replace(/(?<=\d)(?=(?:\d{3})+$)/g, '_');
    if (fraction !== undefined) text += `.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}`;
  }
  return typeof number === 'bigint' ? `${text}n` : text;
}

/** @param {Printer} printer @param {string} whole @param {Printer['stylize']} stylize */
function stringText({ options, indent }, whole, stylize) {
  const cut = whole.length - (options.maxStringLength ?? Infinity);
  const text = cut > 0 ? whole.slice(0, /** @type {number} */ (options.maxStringLength)) : whole;
  const rest = cut > 0 ? `... ${plural(cut, 'more character')}` : '';
  if (text.length <= MIN_SPLIT_LENGTH || text.length <= options.breakLength - indent - 4 || options.compact === true) {
    return stylize(quote(text), 'string') + rest;
  }
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.map((line) => stylize(quote(line), 'string')).join(` +\n${' '.repeat(indent + 2)}`) + rest;
}

/** @param {Printer} printer @param {unknown} value @param {Printer['stylize']} stylize */
function primitiveText(printer, value, stylize) {
  const type = typeof value;
  if (type === 'string') return stringText(printer, /** @type {string} */ (value), stylize);
  if (type === 'number' || type === 'bigint')
    return stylize(numberText(/** @type {number} */ (value), printer.options.numericSeparator), type);
  return stylize(String(value), value === null ? 'null' : type);
}

module.exports = { escapeText, plural, primitiveText, quote };
