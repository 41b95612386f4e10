// Runs each file of tests in a process of its own, and reports their events one file after another.

const { spawn } = require('internal/child_process/spawn');
const { getFlag } = require('internal/process/start');
const { Tally, isResult } = require('internal/test/events');
const { CONTEXT_VARIABLE } = require('internal/test/reporting');
const { failure } = require('internal/test/task');
const { decodeLine } = require('internal/test/wire');

/** @typedef {import('internal/test/events').Emit} Emit */
/**
 * @typedef {import('internal/test/selection').Settings & {
 *   cwd: string, concurrency: number, execArgv: string[], argv: string[], env: Record<string, string | undefined>,
 *   signal?: InstanceType<typeof import('internal/abort_controller').AbortSignal>,
 *   onModule?: (file: string, module: string) => void,
 * }} Job
 */

/** @param {Job} job */
function flagsFor({ names = [], skips = [], only, timeout, forceExit, execArgv }) {
  return [
    ...internalBinding('process').execArgvWithout(['test', 'watch', 'eval', 'print']),
    ...(getFlag('permission') ? [`--allow-env=${CONTEXT_VARIABLE}`] : []),
    ...names.map((pattern) => `--test-name-pattern=${pattern}`),
    ...skips.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...(only ? ['--test-only'] : []),
    ...(forceExit ? ['--test-force-exit'] : []),
    ...(Number.isFinite(timeout) ? [`--test-timeout=${timeout}`] : []),
    ...execArgv,
  ];
}

/** @param {InstanceType<typeof import('stream').Readable>} stream @param {(line: string) => void} onLine */
function readLines(stream, onLine) {
  let rest = '';
  stream.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(`${line}\n`);
  });
  stream.on('end', () => rest !== '' && onLine(rest));
}

/** @param {string} file @param {Job} job @param {Emit} emit @returns {Promise<{ exitCode: number | null, signal: string | null }>} */
function runProcess(file, job, emit) {
  const { cwd, signal, onModule } = job;
  const watching = onModule && require('internal/watch/loaded');
  const env = { ...job.env, [CONTEXT_VARIABLE]: 'child-v8', ...watching?.ENVIRONMENT };
  const stdio = ['pipe', 'pipe', 'pipe', ...(watching ? ['ipc'] : [])];
  const child = spawn(process.execPath, [...flagsFor(job), '--', file, ...job.argv], { cwd, env, signal, stdio });
  watching?.hearModules(child, (module) => onModule?.(file, module));
  readLines(/** @type {Stream} */ (child.stdout), (line) => {
    const [message, event] = decodeLine(line);
    if (message !== '') emit('test:stdout', { file, message });
    if (event) emit(event.type, event.data);
  });
  readLines(/** @type {Stream} */ (child.stderr), (message) => emit('test:stderr', { file, message }));
  return new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('close', (/** @type {number} */ exitCode, /** @type {string} */ signal) => resolve({ exitCode, signal }));
  });
}

/** A file counts as a test itself if it has none, or fails although they did not. @param {{ name: string }} own @param {Job} job @param {Emit} emit */
async function runFile(own, job, emit) {
  const start = process.hrtime.bigint();
  let [hasResults, hasFailures] = [false, false];
  let error;
  emit('test:dequeue', { ...own, type: 'test' });
  try {
    job.signal?.throwIfAborted();
    const ending = await runProcess(own.name, job, (type, fields) => {
      const { nesting, todo, skip } = /** @type {import('internal/test/events').Data} */ (fields);
      hasResults ||= isResult(type);
      hasFailures ||= type === 'test:fail' && nesting === 0 && !todo && !skip;
      emit(type, fields);
    });
    if (ending.exitCode !== 0)
      error = Object.assign(failure('test failed', hasFailures ? 'subtestsFailed' : 'testCodeFailure'), ending);
  } catch (cause) {
    error = job.signal?.aborted ? failure(job.signal.reason, 'testAborted') : failure(cause, 'testCodeFailure');
  }
  const details = { duration_ms: Number(process.hrtime.bigint() - start) / 1e6, type: 'test', ...(error && { error }) };
  emit('test:complete', { ...own, details: { ...details, passed: error === undefined } });
  if (hasResults && (error === undefined || error.failureType === 'subtestsFailed')) return;
  emit('test:start', own);
  emit(error ? 'test:fail' : 'test:pass', { ...own, details });
}

/** @param {string[]} files @param {Job} job @param {Emit} emit @returns {Promise<void>} */
async function runInProcesses(files, job, emit) {
  const tally = new Tally(emit);
  const runs = files.map((name, index) => ({
    own: {
      nesting: 0,
      name,
      testId: index + 1,
      testNumber: index + 1,
      line: 1,
      column: 1,
      file: require('path').resolve(job.cwd, name),
    },
    held: /** @type {Parameters<Emit>[]} */ ([]),
    isDone: false,
  }));
  let [started, reported] = [0, 0];
  function report() {
    for (; reported < runs.length; reported++) {
      for (const event of runs[reported].held.splice(0)) tally.emit(...event);
      if (!runs[reported].isDone) return;
    }
  }
  async function work() {
    while (started < runs.length) {
      const run = runs[started++];
      await runFile(run.own, job, (...event) => {
        run.held.push(event);
        report();
      });
      run.isDone = true;
      report();
    }
  }
  for (const { own } of runs) tally.emit('test:enqueue', { ...own, type: 'test' });
  await Promise.all(Array.from({ length: Math.min(job.concurrency, runs.length) }, work));
  tally.finish([]);
}

module.exports = { runInProcesses };
