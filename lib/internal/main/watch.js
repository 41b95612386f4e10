// `--watch`: starts the script in a process of its own, and again whenever a file that it loaded changes.

const { spawn } = require('internal/child_process/spawn');
const { resolve } = require('path');
const { clearTimeout, setTimeout } = require('timers');
const { awaitEntry } = require('internal/modules/entry');
const { getFlag } = require('internal/process/start');
const { inspect } = require('internal/util/inspect');
const { styleText } = require('internal/util/style_text');
const { Changes } = require('internal/watch/changes');
const { ENVIRONMENT, hearModules } = require('internal/watch/loaded');

const PATIENCE_MS = 500;
const CLEAR_SCREEN = '\x1bc';

/** @param {string} color @param {string} text */
const say = (color, text) => process.stdout.write(`${styleText(color, text)}\n`);

/** @param {string[]} command @param {InstanceType<typeof Changes>} changes @param {boolean} followsModules */
function start(command, changes, followsModules) {
  const args = [...internalBinding('process').execArgvWithout(['watch']), '--', ...command];
  const stdio = ['inherit', 'inherit', 'inherit', ...(followsModules ? ['ipc'] : [])];
  const child = spawn(process.execPath, args, { stdio, env: { ...process.env, ...(followsModules && ENVIRONMENT) } });
  hearModules(child, (path) => changes.addFile(resolve(path)));
  changes.wantsNewModules = false;
  let isStopped = false;
  const ended = new Promise((done) => child.on('exit', done)).then((code) => {
    if (isStopped) return code;
    // What it failed to find may be about to be written.
    changes.wantsNewModules = followsModules && code !== 0;
    const news = `running ${inspect(command.join(' '))}. Waiting for file changes before restarting...`;
    say(code === 0 ? 'blue' : 'red', `${code === 0 ? 'Completed' : 'Failed'} ${news}`);
    return code;
  });
  /** @param {string} signal */
  return async function stop(signal) {
    isStopped = true;
    child.kill(signal);
    const notice = setTimeout(() => say('blue', 'Waiting for graceful termination...'), PATIENCE_MS);
    const code = await ended;
    clearTimeout(notice);
    return code;
  };
}

async function watch() {
  /** @type {string[]} */
  const command = process.argv.slice(1);
  /** @type {string[] | undefined} */
  const paths = getFlag('watch-path');
  const killSignal = getFlag('watch-kill-signal') ?? 'SIGTERM';
  void require('internal/validators').validateOneOf(
    killSignal,
    '--watch-kill-signal',
    Object.keys(require('internal/constants').os.signals),
  );
  const changes = new Changes();
  for (const path of paths ?? []) changes.addTree(resolve(path));
  if (!paths)
    for (const path of [command[0], .../** @type {string[]} */ (getFlag('watched-files'))])
      changes.addFile(resolve(path));
  // A program with limited rights must not learn when a file of its choice changes.
  const followsModules = !paths && !getFlag('watches-guarded');
  let stop = start(command, changes, followsModules);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, async () => process.exit((await stop(signal)) ?? 0));
  for (;;) {
    await changes.next();
    if (!getFlag('watch-preserve-output') && process.stdout.isTTY) process.stdout.write(CLEAR_SCREEN);
    say('green', `Restarting ${inspect(command.join(' '))}`);
    await stop(killSignal);
    stop = start(command, changes, followsModules);
  }
}

module.exports = { run: () => awaitEntry(watch()) };
