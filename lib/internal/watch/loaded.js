// How a program that is being watched tells its watcher which modules it loads.

const VARIABLE = 'MINIRT_WATCHED';
const MESSAGE = 'watch:require';

/** What a watcher adds to the program's environment. It must give it a channel too. */
const ENVIRONMENT = { [VARIABLE]: '1' };

function reportModulesIfWatched() {
  if (process.env[VARIABLE] === undefined) return;
  delete process.env[VARIABLE];
  const send = /** @type {Callback} */ (process.send).bind(process);
  require('internal/modules/files').observeReads((path) => process.connected && send({ [MESSAGE]: [path] }, () => {}));
}

/** @param {InstanceType<typeof import('events')>} child @param {(path: string) => void} onModule */
function hearModules(child, onModule) {
  child.on('message', (/** @type {unknown} */ message) => {
    for (const path of [Object(message)[MESSAGE]].flat()) if (typeof path === 'string') onModule(path);
  });
}

module.exports = { ENVIRONMENT, hearModules, reportModulesIfWatched };
