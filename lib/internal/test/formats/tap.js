// Test results in the Test Anything Protocol, with their details as YAML.

const { isResult } = require('internal/test/events');
const { inspect } = require('internal/util/inspect');
const { isDate, isNativeError } = require('util/types');

/** @typedef {import('internal/test/events').Data} Data */

const ESCAPES = { '\b': '\\b', '\f': '\\f', '\t': '\\t', '\n': '\\n', '\r': '\\r', '\v': '\\v' };
/** Failures that stand for something that the program threw. */
const THROWN = ['testCodeFailure', 'hookFailed', 'uncaughtException', 'unhandledRejection'];

/** @param {string} text */
const escapeTap = (text) =>
  text.replace(/[\b\f\t\n\r\v]/g, (control) => Reflect.get(ESCAPES, control)).replace(/[\\#]/g, '\\$&');

/** @param {string[]} lines */
const indented = (lines) => lines.map((line) => `  ${line}`);

/** @param {string} name @param {unknown} value @param {unknown[]} holders @returns {string[]} */
function yamlLines(name, value, holders = []) {
  if (value === undefined) return [];
  if (value === null) return [`${name}: ~`];
  if (typeof value === 'string' && value.includes('\n')) return [`${name}: |-`, ...indented(value.split(/\r?\n/))];
  if (typeof value !== 'object') return [`${name}: ${inspect(value, { breakLength: Infinity })}`];
  if (holders.includes(value)) return [`${name}: <Circular>`];
  if (isDate(value)) return [`${name}: ${inspect(value)}`];
  const fields = isNativeError(value) ? { ...value, error: Reflect.get(value, 'message') } : value;
  return [`${name}:`, ...indented(Object.entries(fields).flatMap((field) => yamlLines(...field, [...holders, value])))];
}

/** @param {Data} result */
function failureLines({ file, line, column, details: { error } }) {
  if (error === undefined) return [];
  const { failureType, cause, code, ...own } = /** @type {Record<string, unknown>} */ ({ ...error });
  const thrown = Object(THROWN.includes(`${failureType}`) || failureType === 'testAborted' ? cause : error);
  const isAssertion = 'expected' in thrown && 'actual' in thrown;
  const { expected, actual, operator } = isAssertion ? thrown : /** @type {Record<string, unknown>} */ ({});
  const fields = {
    location: file && `${file}:${line}:${column}`,
    failureType,
    ...own,
    error: error.message,
    code: thrown.code ?? code,
    name: thrown.name === 'Error' ? undefined : thrown.name,
    expected,
    actual,
    operator,
  };
  const frames = typeof thrown.stack === 'string' && thrown.stack.match(/(?<=^ {4}at )(?!.*\bnode:).*/gm);
  return [
    ...Object.entries(fields).flatMap((field) => yamlLines(...field)),
    ...(frames ? ['stack: |-', ...indented(frames)] : []),
  ];
}

/** @param {string} type @param {Data} data */
function resultLines(type, data) {
  const { name, testNumber, details } = data;
  const [label, note] =
    Object.entries({ SKIP: data.skip, TODO: data.todo, 'EXPECTED FAILURE': data.expectFailure }).find(
      ([, value]) => value !== undefined,
    ) ?? [];
  const directive = label ? ` # ${label}${typeof note === 'string' && note !== '' ? ` ${escapeTap(note)}` : ''}` : '';
  const facts = [`duration_ms: ${details.duration_ms}`, `type: '${details.type}'`, ...failureLines(data)];
  const verdict = `${type === 'test:pass' ? 'ok' : 'not ok'} ${testNumber} - ${escapeTap(name)}${directive}`;
  return [verdict, ...indented(['---', ...facts, '...'])];
}

/** @param {import('internal/test/events').TestEvent} event */
function linesOf({ type, data }) {
  if (isResult(type)) return resultLines(type, data);
  if (type === 'test:start') return [`# Subtest: ${escapeTap(data.name)}`];
  if (type === 'test:plan') return [`1..${data.count}`];
  if (type === 'test:diagnostic') return [`# ${escapeTap(data.message)}`];
  if (type !== 'test:stdout' && type !== 'test:stderr') return [];
  return data.message.split(/\r?\n/).flatMap((line) => (line === '' ? [] : `# ${escapeTap(line)}`));
}

/** @returns {import('internal/test/events').Format} */
const tap = () => ({
  start: 'TAP version 13\n',
  format: (event) =>
    linesOf(event)
      .map((line) => `${'    '.repeat(event.data.nesting ?? 0)}${line}\n`)
      .join(''),
  end: () => '',
});

module.exports = { tap };
