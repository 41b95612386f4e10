// `--test --watch`: runs each file of tests again when it, or a module that it loaded, changes.

const { join, resolve } = require('path');
const { runInProcesses } = require('internal/test/processes');
const { Changes } = require('internal/watch/changes');

/**
 * @param {() => string[]} listFiles
 * @param {import('internal/test/processes').Job} job
 * @param {import('internal/test/events').Emit} emit
 */
async function watchTests(listFiles, job, emit) {
  const changes = new Changes();
  /** By file of tests. @type {Map<string, Set<string>>} */
  const modules = new Map();
  /** @param {string} file @param {string} module */
  const onModule = (file, module) => {
    modules.get(file)?.add(module);
    changes.addFile(module);
  };
  changes.wantsNewModules = true;
  changes.addFile(join(job.cwd, 'package.json'));
  job.signal?.addEventListener('abort', () => changes.close());
  let changed = new Set();
  for (let isFirst = true; !job.signal?.aborted; isFirst = false) {
    /** @param {string} file */
    const isStale = (file) => !modules.get(file)?.isDisjointFrom(changed);
    const files = listFiles().filter(isStale);
    if (isFirst || files.length > 0) {
      if (!isFirst) emit('test:watch:restarted', {});
      for (const file of files) {
        modules.set(file, new Set());
        onModule(file, resolve(job.cwd, file));
      }
      await runInProcesses(files, { ...job, onModule }, emit);
      emit('test:watch:drained', {});
    }
    if (job.signal?.aborted) changes.close();
    else changed = await changes.next();
  }
  changes.close();
}

module.exports = { watchTests };
