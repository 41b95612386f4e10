// `--run`: runs one of the scripts of the nearest package.json, in a shell.

const fs = require('fs');
const path = require('path');
const { getFlag } = require('internal/process/start');

/** @param {string} folder @returns {string[]} */
const foldersUpFrom = (folder) => [
  folder,
  ...(path.dirname(folder) === folder ? [] : foldersUpFrom(path.dirname(folder))),
];

/** So that the shell takes an argument as one word of plain text. @param {string} word */
function quoted(word) {
  if (process.platform !== 'win32') return `'${word.replaceAll("'", `'\\''`)}'`;
  // A quote is doubled, since a batch file reads its arguments again and would take \" for the end of one.
  return `"${word.replace(/(\\*)("|$)/g, (_, slashes, quote) => slashes + slashes + (quote && '""'))}"`.replace(
    /[ !%^&()<>|"]/g,
    '^$&',
  );
}

/** @param {string} message */
function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exitCode = 1;
}

function run() {
  const name = /** @type {string} */ (getFlag('run'));
  const folders = foldersUpFrom(process.cwd());
  const manifest = folders.map((folder) => path.join(folder, 'package.json')).find((file) => fs.existsSync(file));
  if (manifest === undefined) return fail(`Can't find package.json for directory ${process.cwd()}`);
  const text = fs.readFileSync(manifest, 'utf8').replace(/^\ufeff/, '');
  let scripts;
  try {
    scripts = JSON.parse(text).scripts;
  } catch (error) {
    return fail(`Can't parse ${manifest}: ${/** @type {Error} */ (error).message}`);
  }
  if (Object(scripts) !== scripts) return fail(`Can't find "scripts" field in ${manifest}`);
  if (!Object.hasOwn(scripts, name)) {
    const others = Object.entries(scripts).flatMap(([key, value]) =>
      typeof value === 'string' ? `\n  ${key}: ${value}` : [],
    );
    return fail(`Missing script: "${name}" for ${manifest}\n\nAvailable scripts are:${others.join('')}`);
  }
  if (typeof scripts[name] !== 'string' || scripts[name].includes('\0'))
    return fail(`Script "${name}" is invalid for ${manifest}`);
  if (scripts[name] === '') return;
  const binaries = folders
    .map((folder) => path.join(folder, 'node_modules', '.bin'))
    .filter((each) => fs.existsSync(each));
  process.env.PATH = [...binaries, process.env.PATH ?? []].flat().join(path.delimiter);
  const env = { ...process.env, NODE_RUN_SCRIPT_NAME: name, NODE_RUN_PACKAGE_JSON_PATH: manifest };
  const command = [scripts[name], ...process.argv.slice(1).map(quoted)].join(' ');
  const child = require('internal/child_process/spawn').spawn(command, {
    shell: true,
    stdio: 'inherit',
    cwd: path.dirname(manifest),
    env,
  });
  child.on('exit', (/** @type {number | null} */ code) => process.exit(code ?? 1));
}

module.exports = { run };
