// The words of a failed comparison.

const { isError } = require('internal/assert/assertion_error');
const { editScript } = require('internal/util/diff');
const { inspect } = require('internal/util/inspect');

/** @typedef {{ actual: unknown, expected: unknown, operator: string, diff: string }} Failure */

const HEADINGS = /** @type {Record<string, string>} */ ({
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
});
const DIFFED = ['deepStrictEqual', 'partialDeepStrictEqual', 'strictEqual'];
const IN_FULL = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};
const MAX_INLINE_LENGTH = 12;
const MAX_LINES = 50;
const CONTEXT_LINES = 5;
const COLORED = { green: '\x1b[32m', red: '\x1b[31m', blue: '\x1b[34m', gray: '\x1b[90m', plain: '\x1b[39m' };
const UNCOLORED = { green: '', red: '', blue: '', gray: '', plain: '' };

/** @param {unknown} value */
const show = (value) => inspect(value, IN_FULL);

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

const palette = () => (require('internal/console/output').hasColors(2) ? COLORED : UNCOLORED);

/** @param {string} text @param {number} limit */
const cut = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

/** @param {string[]} lines @param {Failure} failure @param {number} keep */
const firstLines = (lines, { diff }, keep) =>
  diff === 'full' || lines.length <= MAX_LINES ? lines : [...lines.slice(0, keep), '...'];

/** A copy without frames, which would differ between any two errors. @param {Error & Fields} error */
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  for (const key of ['message', 'cause']) {
    if (key !== 'message' && !Object.hasOwn(error, key)) continue;
    Object.defineProperty(copy, key, {
      value:
        isError(error[key]) && error[key] !== error
          ? withoutStack(/** @type {Error & Fields} */ (error[key]))
          : error[key],
    });
  }
  return copy;
}

/** @param {string[]} actual @param {string[]} expected @param {Failure} failure */
function lineDiff(actual, expected, failure) {
  const { green, red, blue, gray, plain } = palette();
  const ignoresCommas = isObject(failure.actual);
  const script = editScript(actual, expected, (a, b) => a === b || (ignoresCommas && (a === `${b},` || b === `${a},`)));
  const extra = failure.operator === 'partialDeepStrictEqual' && gray !== '' ? `${gray} ${plain}` : `${green}+${plain}`;
  const lines = [];
  let isSkipping = false;
  /** @type {string[]} */
  let same = [];
  for (const [side, line] of script) {
    if (side === 0) {
      same.push(`${plain}  ${line}`);
      continue;
    }
    if (same.length > CONTEXT_LINES + 2) {
      isSkipping = true;
      same.splice(CONTEXT_LINES, same.length - CONTEXT_LINES - 1, `${blue}...${plain}`);
    }
    lines.push(...same, `${side === 1 ? extra : `${red}-${plain}`} ${line}`);
    same = [];
  }
  lines.push(...same.slice(0, CONTEXT_LINES));
  return `${isSkipping ? '\n... Skipped lines' : ''}\n\n${lines.join('\n').trimEnd()}`;
}

/** @param {string} actual @param {string} expected @param {Failure} failure */
function stackedDiff(actual, expected, failure) {
  const { green, red, plain } = palette();
  const areStrings = typeof failure.actual === 'string' && typeof failure.expected === 'string';
  if (areStrings && plain !== '') {
    const marked = editScript(actual.split(''), expected.split('')).map(
      ([side, unit]) => [red, plain, green][side + 1] + unit + plain,
    );
    return `\n${green}actual${plain} ${red}expected${plain}\n\n${marked.join('')}`;
  }
  const text = `${legend()}\n\n${green}+${plain} ${actual}\n${red}-${plain} ${expected}`;
  if (actual.length + expected.length > 80) return text;
  const difference = actual.split('').findIndex((unit, index) => unit !== expected[index]);
  return difference < 3 ? text : `${text}\n${' '.repeat(difference + 2)}^`;
}

function legend() {
  const { green, red, plain } = palette();
  return `\n${green}+ actual${plain} ${red}- expected${plain}`;
}

/** @param {Failure} failure @param {string} [custom] */
function diffMessage(failure, custom) {
  const { actual, expected, operator } = failure;
  const areReferences = typeof actual === typeof expected && Object(actual) === actual && Object(expected) === expected;
  const byReference = operator === 'strictEqual' && areReferences;
  const heading =
    custom || (byReference ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const [left, right] = [show(actual), show(expected)];
  const isOneLine = !left.includes('\n') && !right.includes('\n');
  if (isOneLine && !(isObject(actual) && isObject(expected))) {
    const quotes = (typeof actual === 'string' ? 2 : 0) + (typeof expected === 'string' ? 2 : 0);
    const isShort = left.length + right.length - quotes <= MAX_INLINE_LENGTH && (actual !== 0 || expected !== 0);
    return isShort ? `${heading}\n\n${left} !== ${right}\n` : `${heading}${stackedDiff(left, right, failure)}\n`;
  }
  if (left !== right) return `${heading}${legend()}${lineDiff(left.split('\n'), right.split('\n'), failure)}\n`;
  const lines = firstLines(left.split('\n'), failure, MAX_LINES);
  const skipped = lines.at(-1) === '...' ? '\n... Skipped lines' : '';
  return `${custom || 'Values have same structure but are not reference-equal:'}${skipped}\n\n${lines.join('\n')}${skipped && '}'}\n`;
}

/** @param {Failure} failure */
function unwantedEqualityMessage(failure) {
  const { actual, operator } = failure;
  const byReference = operator === 'notStrictEqual' && Object(actual) === actual;
  const heading = byReference ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  const lines = firstLines(show(actual).split('\n'), failure, MAX_LINES - 4);
  if (lines.length > 1) return `${heading}\n\n${lines.join('\n')}\n`;
  return heading + (lines[0].length > 5 ? '\n\n' : ' ') + lines[0];
}

/** @param {Failure} failure */
function looseMessage({ actual, expected, operator, diff }) {
  const [left, right] = [show(actual), show(expected)];
  const limit = diff === 'full' ? Infinity : 512;
  if (operator === 'notDeepEqual' && left === right) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(left, limit * 2)}`;
  }
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual')
    return `${cut(left, limit)} ${operator} ${cut(right, limit)}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${cut(left, limit)}\n\nshould ${not}loosely deep-equal\n\n${cut(right, limit)}`;
}

/** @param {Failure} failure @param {unknown} custom */
function messageOf(failure, custom) {
  const { actual, expected, operator } = failure;
  if (custom !== undefined && custom !== null) {
    return DIFFED.includes(operator) ? diffMessage(failure, String(custom)) : String(custom);
  }
  const shown =
    isError(actual) && isError(expected)
      ? {
          ...failure,
          actual: withoutStack(/** @type {Error & Fields} */ (actual)),
          expected: withoutStack(/** @type {Error & Fields} */ (expected)),
        }
      : failure;
  if (DIFFED.includes(operator)) return diffMessage(shown);
  return Object.hasOwn(HEADINGS, operator) ? unwantedEqualityMessage(shown) : looseMessage(shown);
}

module.exports = { messageOf };
