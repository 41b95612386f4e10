// History that outlasts a session: one line for each entry, the newest first.

const fs = require('fs');

/** @param {string} path @returns {string[]} */
const readHistory = (path) =>
  `${fs.readFileSync(path, 'utf8')}`
    .replace(/^\ufeff/, '')
    .split(/\r?\n/)
    .filter(Boolean);

/** @param {import('./server.js').Server} server @param {string} path */
function keepHistory(server, path) {
  /** @param {() => void} use */
  const orWarn = (use) => {
    try {
      // People type secrets, so the file is theirs alone.
      fs.appendFileSync(path, '', { mode: 0o600 });
      use();
    } catch (error) {
      server.off('line', save);
      server.output.write(`History will not be saved: ${/** @type {Error} */ (error).message}\n`);
    }
  };
  /** The file is read again each time, so that two sessions at once lose none of each other's lines. @param {string} line */
  const save = (line) =>
    orWarn(() => {
      const saved = readHistory(path);
      if (line.trim() === '' || line === saved[0]) return;
      fs.writeFileSync(path, [line, ...saved].slice(0, server.historySize).join('\n'));
    });
  server.prependListener('line', save);
  orWarn(() => server.history.push(...readHistory(path).slice(0, server.historySize)));
}

module.exports = { keepHistory };
