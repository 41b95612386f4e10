// Test results as JUnit's XML.

const { isResult } = require('internal/test/events');
const { inspect } = require('internal/util/inspect');

/** @typedef {import('internal/test/events').Data} Data */
/** @typedef {{ xml: string, result?: Data }} Item */

/** XML has no way to write most control characters. @param {string} text */
const escapeText = (text) =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll(']]>', ']]&gt;')
    .replace(/[\0-\b\v\f\x0e-\x1f]/g, '\ufffd');

/** @param {number} depth @param {string} tag @param {Record<string, unknown>} attributes */
function element(depth, tag, attributes, content = '') {
  const margin = '\t'.repeat(depth);
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined
      ? []
      : ` ${name}="${escapeText(`${value}`).replaceAll('"', '&quot;').replaceAll('\n', '&#10;')}"`,
  );
  return `${margin}<${tag}${written.join('')}${content === '' ? '/>' : `>\n${content}${margin}</${tag}>`}\n`;
}

/** @param {Item[]} items */
const joined = (items) => items.map(({ xml }) => xml).join('');

/** @param {Data} result @param {Item[]} items */
function resultXml({ name, nesting, file, skip, todo, details: { duration_ms, error } }, items) {
  const head = { name, time: (duration_ms / 1000).toFixed(6) };
  const results = items.flatMap(({ result }) => result ?? []);
  if (results.length > 0) {
    const failures = results.filter(({ details }) => details.error !== undefined).length;
    const skipped = results.filter((each) => (each.skip ?? each.todo) !== undefined).length;
    const totals = { disabled: 0, errors: 0, tests: results.length, failures, skipped };
    return element(nesting + 1, 'testsuite', { ...head, ...totals, hostname: require('os').hostname() }, joined(items));
  }
  const message = error?.message.trim();
  const parts = Object.entries({ skipped: skip, todo }).map(([type, note]) =>
    note === undefined ? '' : element(nesting + 2, 'skipped', { type, message: note }),
  );
  if (error !== undefined) {
    const shown = `${escapeText(inspect(error, { breakLength: Infinity }))}\n`;
    parts.push(element(nesting + 2, 'failure', { type: error.failureType, message }, shown));
  }
  return element(
    nesting + 1,
    'testcase',
    { ...head, classname: 'test', file, failure: error?.message },
    parts.join(''),
  );
}

/** @returns {import('internal/test/events').Format} */
function junit() {
  /** By nesting, what waits for the result that will hold it. @type {Item[][]} */
  const levels = [];
  /** @param {number} nesting @param {Item} item */
  const add = (nesting, item) => {
    levels[nesting] ??= [];
    levels[nesting].push(item);
  };
  return {
    start: '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n',
    format({ type, data }) {
      const { nesting } = data;
      if (isResult(type)) add(nesting, { result: data, xml: resultXml(data, levels.splice(nesting + 1).flat()) });
      if (type === 'test:diagnostic')
        add(nesting, { xml: `${'\t'.repeat(nesting + 1)}<!-- ${data.message.replaceAll('--', '&#45;&#45;')} -->\n` });
      return '';
    },
    end: () => `${joined(levels[0] ?? [])}</testsuites>\n`,
  };
}

module.exports = { junit };
