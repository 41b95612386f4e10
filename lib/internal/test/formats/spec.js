// The `spec` and `dot` forms of test results, which are for people.

const { isResult } = require('internal/test/events');
const { inspect } = require('internal/util/inspect');
const { shouldColorize } = require('internal/util/should_colorize');
const { styleText } = require('internal/util/style_text');

/** @typedef {import('internal/test/events').Data} Data */

const NOTE_COLORS = { info: 'blue', warn: 'yellow', error: 'red' };
const SHORTEST_ROW = 20;

/** @param {Data} result */
function resultLine({ name, skip, todo, expectFailure, details: { duration_ms, error } }) {
  const [note, label] =
    skip !== undefined
      ? [skip, 'SKIP']
      : todo !== undefined
        ? [todo, 'TODO']
        : [expectFailure && true, 'EXPECTED FAILURE'];
  const remark = note === undefined ? '' : ` # ${typeof note === 'string' && note !== '' ? note : label}`;
  const time = duration_ms ? ` ${styleText('gray', `(${duration_ms}ms)`)}` : '';
  let [color, symbol] = error === undefined ? ['green', '✔'] : todo === undefined ? ['red', '✖'] : ['yellow', '⚠'];
  if (skip !== undefined) [color, symbol] = ['gray', '﹣'];
  return `${styleText(color, `${symbol} ${name}${time}${remark}`)}\n`;
}

/** @param {Data} result */
function failureText(result) {
  const shown = inspect(result.details.error?.cause, { colors: shouldColorize(process.stdout), breakLength: Infinity });
  return `${resultLine(result)}  ${shown.split(/\r?\n/).join('\n  ')}\n`;
}

/** @returns {import('internal/test/events').Format} */
function spec() {
  const cwd = process.cwd();
  /** Those that have started and have no line yet. @type {Data[]} */
  let unnamed = [];
  /** @type {Data[]} */
  const failures = [];
  /** @param {Data} data */
  const margin = ({ nesting }) => '  '.repeat(nesting);
  /** @param {Data} data */
  const placeOf = ({ file, line, column }) =>
    file ? `test at ${require('path').relative(cwd, file)}:${line}:${column}\n` : '';
  function end() {
    const listed = failures.splice(0).map((each) => `\n${placeOf(each)}${failureText(each)}`);
    return listed.length === 0 ? '' : `\n${styleText('red', '✖ failing tests:')}\n${listed.join('')}`;
  }
  return {
    end,
    format({ type, data }) {
      if (type === 'test:start') unnamed.push(data);
      if (type === 'test:stdout' || type === 'test:stderr') return data.message;
      if (type === 'test:watch:drained') return end();
      if (type === 'test:diagnostic')
        return `${styleText(Reflect.get(NOTE_COLORS, data.level ?? 'info'), `${margin(data)}ℹ ${data.message}`)}\n`;
      if (!isResult(type)) return '';
      if (type === 'test:fail' && data.details.error?.failureType !== 'subtestsFailed') failures.push(data);
      const parents = unnamed.filter((each) => each.nesting < data.nesting);
      unnamed = [];
      return parents.map((each) => `${margin(each)}▶ ${each.name}\n`).join('') + margin(data) + resultLine(data);
    },
  };
}

/** @returns {import('internal/test/events').Format} */
function dot() {
  /** @type {Data[]} */
  const failures = [];
  let column = 0;
  return {
    format({ type, data }) {
      if (!isResult(type)) return '';
      if (type === 'test:fail') failures.push(data);
      column = (column + 1) % Math.max(process.stdout.columns ?? 0, SHORTEST_ROW);
      return (type === 'test:pass' ? styleText('green', '.') : styleText('red', 'X')) + (column === 0 ? '\n' : '');
    },
    end: () =>
      failures.length === 0
        ? '\n'
        : `\n\n${styleText('red', 'Failed tests:')}\n\n${failures.map(failureText).join('')}`,
  };
}

module.exports = { dot, spec };
