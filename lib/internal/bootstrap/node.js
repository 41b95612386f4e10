// The last script of the bootstrap (`loaders.js` lists the steps). It builds what every program finds in place.
//
// The heap image is taken when this file ends. So nothing here may read the clock, the arguments, the environment or
// anything else that differs between starts, and whatever most programs do without loads on first use.

const { isLoaded } = require('internal/bootstrap/loaders');

const { setHook } = internalBinding('engine');
const { fact, hasFlags } = internalBinding('process');

// Errors come first, so that a fault in anything later has a stack.
require('internal/stack_trace');
setHook('makeError', (/** @type {{ name: string, message: string }} */ data) =>
  require('internal/errors').fromHost(data),
);

/** Bytes from the host are the commonest case by far, so they take the shortest way. @param {ArrayBuffer} memory */
let toBuffer = (memory) => {
  const Bytes = require('buffer').Buffer[Symbol.species];
  toBuffer = (next) => new Bytes(next);
  return new Bytes(memory);
};

// Values other than plain data cross to and from the host with the help of `internal/clone`.
setHook('describe', (/** @type {Fields} */ value, /** @type {object | undefined} */ holder) =>
  require('internal/clone').describe(value, holder),
);
setHook('revive', (/** @type {string} */ kind, /** @type {unknown} */ head) =>
  kind === 'Buffer'
    ? toBuffer(/** @type {ArrayBuffer} */ (head))
    : require('internal/clone').revive(
        kind,
        /** @type {Parameters<typeof import('internal/clone').revive>[1]} */ (head),
      ),
);
setHook('fill', (/** @type {object} */ target, /** @type {unknown[]} */ body) =>
  require('internal/clone').fill(target, body),
);

require('internal/bootstrap/shapes');
require('internal/language/index');
require('internal/language/compiling');
require('internal/process/setup');
require('internal/globals');

// CommonJS is ready in the image. ES modules load with the first of them, or the first `import()`.
const { reportUnsettledEntry } = require('internal/modules/entry');
const { runInFrame } = require('internal/async_hooks/frames');
const context = require('internal/loop/context');
setHook('dynamicImport', (/** @type {unknown[]} */ ...args) =>
  runInFrame(context.latest, require('internal/modules/esm/loader').importDynamically, undefined, args),
);

// The host drives the loop, and calls into `lib` for each phase that has work.
const { runCallback } = require('internal/loop/callbacks');
require('internal/loop/timers');
require('internal/loop/immediates');

// An embedder calls in through this module, and a sandbox starts too often to load it each time.
const { reportUnsettledValue, standDown } = require('internal/main/embedded');
// The command line's commonest start, which then reads nothing but the image.
require('internal/main/run_file');

// The image is a sandbox that has just started. Any other start calls this on the restored heap, naming the module of
// `internal/main` that runs the program.
const { applyStart } = require('internal/process/start');
applyStart();
setHook('start', (/** @type {string} */ main, /** @type {boolean} */ tracesLoop) => {
  applyStart();
  if (main !== 'embedded') standDown();
  if (main !== 'embedded' && fact('platform') === 'win32')
    require('internal/process/windows').becomeWindows(main === 'worker');
  if (tracesLoop) require('internal/trace/callbacks').startTracing();
  const run = () => {
    if (hasFlags()) require('internal/process/command_line').applyFlags();
    /** @type {{ run(): void }} */ (require(`internal/main/${main}`)).run();
  };
  runCallback(run, undefined, [], undefined);
});

// With nothing left to wait for, listeners get a chance to add work. If they add none, the host asks again, and
// takes the exit code. Where nobody could hear of the first step, it may be skipped.
const { emit } = process;
const tell = (/** @type {string} */ name) =>
  runCallback(() => process.emit(name, process.exitCode ?? 0), undefined, [], undefined);
const isBeforeExitHeard = () => process.emit !== emit || 'beforeExit' in Object(process._events);
setHook('idle', (/** @type {boolean} */ isFinal, /** @type {boolean} */ maySkip) => {
  if (!isFinal && (!maySkip || isBeforeExitHeard())) return tell('beforeExit');
  reportUnsettledValue();
  reportUnsettledEntry();
  process._exiting = true;
  tell('exit');
  if (isLoaded('internal/inspector/ending')) require('internal/inspector/ending').finish();
  return process.exitCode ?? 0;
});
