// The `spec` and `tap` forms of test results.

const { inspect } = require('internal/util/inspect');
const { styleText } = require('internal/util/style_text');

/** @typedef {InstanceType<typeof import('internal/test/task').Task>} Task */

/** @param {string} text @param {string} margin */
const indent = (text, margin) => text.replace(/^(?=.)/gm, margin);

/** @param {Task} task */
function specLine({ name, duration, skip, todo, error, options }) {
  const note = skip || todo || (options.expectFailure && 'EXPECTED FAILURE');
  const remark = note ? ` # ${note === true ? (skip ? 'SKIP' : 'TODO') : note}` : '';
  let [color, symbol] = error === undefined ? ['green', '✔'] : todo ? ['yellow', '⚠'] : ['red', '✖'];
  if (skip) [color, symbol] = ['gray', '﹣'];
  return `${styleText(color, `${symbol} ${name} ${styleText('gray', `(${duration}ms)`)}${remark}`)}\n`;
}

/** @param {string[]} notes */
const specNotes = (notes) => notes.map((note) => `${styleText('blue', `ℹ ${note}`)}\n`).join('');

/** @param {Task} task @returns {string} */
function specResult(task) {
  const inner =
    task.children.length > 0 ? `▶ ${task.name}\n${indent(task.children.map(specResult).join(''), '  ')}` : '';
  return inner + specLine(task) + specNotes(task.diagnostics);
}

/** @param {Task} task @returns {string} */
function specFailures(task) {
  const inner = task.children.map(specFailures).join('');
  if (task.error === undefined || task.error.failureType === 'subtestsFailed') return inner;
  const { place } = task;
  const where = place ? `test at ${require('path').relative('', place.file)}:${place.line}:${place.column}\n` : '';
  return `${inner}\n${where}${specLine(task)}${indent(inspect(task.error.cause), '  ')}\n`;
}

/** @param {string} text */
const escapeTap = (text) => text.replace(/[\\#]/g, '\\$&').replaceAll('\n', '\\n');

/** @param {string[]} notes */
const tapNotes = (notes) => notes.map((note) => `# ${escapeTap(note)}\n`).join('');

/** @param {[string, unknown]} field */
function yamlField([name, value]) {
  const text = typeof value === 'string' ? value : inspect(value);
  const isBlock = text.includes('\n') || name === 'stack';
  return `${name}: ${isBlock ? `|-\n${indent(text, '  ')}` : inspect(value)}\n`;
}

/** @param {Task} task */
function failureFields({ error, place }) {
  if (error === undefined) return {};
  const { cause } = error;
  const frames = typeof cause?.stack === 'string' ? cause.stack.match(/(?<=^ {4}at )(?!.*\bnode:).*/gm) : undefined;
  return {
    location: place && `${place.file}:${place.line}:${place.column}`,
    failureType: error.failureType,
    error: error.message,
    code: cause?.code ?? 'ERR_TEST_FAILURE',
    name: cause?.name === 'Error' ? undefined : cause?.name,
    expected: cause?.expected,
    actual: cause?.actual,
    operator: cause?.operator,
    stack: frames?.join('\n'),
  };
}

/** @param {Task} task @param {number} number @returns {string} */
function tapResult(task, number) {
  const { children, skip, todo } = task;
  const name = escapeTap(task.name);
  const inner = children.map((child, index) => tapResult(child, index + 1)).join('');
  const note = skip || todo;
  const directive = note ? ` # ${skip ? 'SKIP' : 'TODO'}${note === true ? '' : ` ${escapeTap(`${note}`)}`}` : '';
  const fields = Object.entries({ duration_ms: task.duration, type: task.kind, ...failureFields(task) });
  const details = fields.filter(([, value]) => value !== undefined).map(yamlField);
  return [
    `# Subtest: ${name}\n`,
    inner && indent(`${inner}1..${children.length}\n`, '    '),
    `${task.error === undefined ? 'ok' : 'not ok'} ${number} - ${name}${directive}\n`,
    indent(`---\n${details.join('')}...\n`, '  '),
    tapNotes(task.diagnostics),
  ].join('');
}

/**
 * @type {Record<string, {
 *   heading: string,
 *   result(task: Task, number: number): string,
 *   summary(tasks: Task[], notes: string[]): string,
 * }>}
 */
const REPORTERS = {
  spec: {
    heading: '',
    result: specResult,
    summary(tasks, notes) {
      const failures = tasks.map(specFailures).join('');
      return specNotes(notes) + (failures && `\n${styleText('red', '✖ failing tests:')}\n${failures}`);
    },
  },
  tap: {
    heading: 'TAP version 13\n',
    result: tapResult,
    summary: (tasks, notes) => `1..${tasks.length}\n${tapNotes(notes)}`,
  },
};

module.exports = { REPORTERS };
