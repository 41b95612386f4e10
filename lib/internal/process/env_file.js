// `process.loadEnvFile` and `--env-file`. A variable that is set already keeps its value.

const { getFlag } = require('internal/process/start');

const USAGE_ERROR = 9;

/** @param {unknown} path @returns {Record<string, string>} */
const read = (path) =>
  require('internal/util/parse_env').parseEnv(
    require('fs')
      .readFileSync(path, 'utf8')
      .replace(/^\ufeff/, ''),
  );

/** @param {Record<string, string>} variables */
function apply(variables) {
  for (const [name, value] of Object.entries(variables))
    if (!Object.hasOwn(process.env, name)) process.env[name] = value;
}

/** @param {unknown} [path] */
function loadEnvFile(path) {
  apply(read(path ?? '.env'));
}

/** Where two files set a variable, the later one wins. */
function loadFromFlags() {
  const { write } = internalBinding('stdio');
  const required = getFlag('env-file') ?? [];
  const variables = {};
  for (const path of [...required, ...(getFlag('env-file-if-exists') ?? [])]) {
    try {
      Object.assign(variables, read(path));
    } catch (error) {
      if (/** @type {Failure} */ (error).code !== 'ENOENT') throw error;
      if (!required.includes(path)) write(2, `${path} not found. Continuing without it.\n`);
      else {
        write(2, `minirt: ${path}: not found\n`);
        process.reallyExit(USAGE_ERROR);
      }
    }
  }
  apply(variables);
}

module.exports = { loadEnvFile, loadFromFlags };
