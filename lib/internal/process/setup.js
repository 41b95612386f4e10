const EventEmitter = require('events');
const { defineLazy } = require('internal/lazy');
const { nextTick } = require('internal/loop/callbacks');
const { onStart } = require('internal/process/start');

const binding = internalBinding('process');

Object.setPrototypeOf(process, EventEmitter.prototype);
process.nextTick = nextTick;

/** @param {number} [code] */
process.exit = function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    process.emit('exit', process.exitCode ?? 0);
  }
  binding.exit(process.exitCode ?? 0);
};

onStart(() => {
  defineLazy(process, 'argv', binding.argv);
  defineLazy(process, 'execArgv', binding.execArgv);
  defineLazy(process, 'env', binding.env);
});
