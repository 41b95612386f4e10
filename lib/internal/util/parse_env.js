const { validateString } = require('internal/validators');

const QUOTES = '"\'`';

/** @param {string} content the text of a `.env` file @returns {Record<string, string>} */
function parseEnv(content) {
  validateString(content, 'content');
  const text = `${content.replaceAll('\r', '')}\n`;
  /** @type {Map<string, string>} */
  const variables = new Map();
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    const line = text.slice(start, end).trimStart();
    const equals = line.indexOf('=');
    if (equals < 1 || line[0] === '#') continue;
    const name = line
      .slice(0, equals)
      .trimEnd()
      .replace(/^export\s+/, '');
    const rest = line.slice(equals + 1).trimStart();
    if (rest === '' || !QUOTES.includes(rest[0])) {
      variables.set(name, rest.split('#', 1)[0].trimEnd());
      continue;
    }
    const open = end - rest.length;
    const close = text.indexOf(rest[0], open + 1);
    if (close === -1) {
      variables.set(name, rest.trimEnd());
      continue;
    }
    const quoted = text.slice(open + 1, close);
    variables.set(name, rest[0] === '"' ? quoted.replaceAll('\\n', '\n') : quoted);
    end = text.indexOf('\n', close);
  }
  return Object.fromEntries([...variables].sort(([a], [b]) => (a < b ? -1 : 1)));
}

module.exports = { parseEnv };
