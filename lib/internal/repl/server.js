const { codedError, invalidArgType } = require('internal/errors');
const { makeRequire, moduleAt } = require('internal/modules/cjs');
const { exposeBuiltins } = require('internal/modules/eval_source');
const { Queue } = require('internal/queue');
const { COMMANDS } = require('internal/repl/commands');
const { REPL_MODE_SLOPPY, Recoverable, Thrown, evaluateInput } = require('internal/repl/evaluation');
const { describeFailure } = require('internal/repl/failures');
const { inspect } = require('internal/util/inspect');
const { Interface } = require('readline');

/** @typedef {REPLServer} Server */
/** @typedef {import('internal/readline/options').Output} Output */
/** @typedef {(this: Server, code: string, context: object, filename: string, callback: (error: unknown, value?: unknown) => void) => void} Evaluator */
/**
 * As in Node, these are used as they come.
 * @typedef {{ prompt?: string, output?: Output, eval?: Evaluator, writer?: (value: unknown) => string, useColors?: boolean }} Unchecked
 */

const CONTINUATION_PROMPT = '| ';

const writer = Object.assign((/** @type {unknown} */ value) => inspect(value, writer.options), {
  /** @type {Record<string, unknown>} */
  options: { showProxy: true },
});

let inputCount = 0;

/** A context of its own, which sees the globals that the runtime adds to the language's. @param {Output} output */
function newContext(output) {
  const { createContext, runInContext } = require('vm');
  const context = createContext();
  const global = runInContext('globalThis', context);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!(name in global))
      require('internal/lazy').defineLazy(context, name, () => Reflect.get(globalThis, name), false);
  }
  return Object.assign(context, { global, console: new (require('console').Console)(output) });
}

class REPLServer extends /** @type {new (options: object) => InstanceType<typeof Interface> & { output: Output, completer: Callback }} */ (
  /** @type {unknown} */ (Interface)
) {
  #initialPrompt;
  /** The lines so far of an input that is not finished. */
  #unfinished = '';
  /** Lines that came while an earlier input was being evaluated. @type {InstanceType<typeof Queue<string>>} */
  #waiting = new Queue();
  #isEvaluating = false;
  #isTakingLines = false;
  #hasExited = false;
  #wasInterrupted = false;

  /** @param {unknown} [settings] the options, or only the prompt */
  constructor(settings = {}) {
    const options = /** @type {Unchecked & Fields} */ (typeof settings === 'string' ? { prompt: settings } : settings);
    const { prompt = '> ', input = process.stdin, output = process.stdout, terminal, historySize } = options;
    if (options.breakEvalOnSigint && options.eval) {
      const message = 'Cannot specify both "breakEvalOnSigint" and "eval" for REPL';
      throw codedError(TypeError, 'ERR_INVALID_REPL_EVAL_CONFIG', message);
    }
    const completer =
      options.completer ?? ((/** @type {string} */ line) => require('internal/repl/completion').complete(this, line));
    super({ prompt, input, output, terminal, historySize, completer });
    this.#initialPrompt = prompt;
    this.eval = options.eval ?? evaluateInput;
    this.useColors = options.useColors ?? Boolean(this.terminal && /** @type {Output} */ (output).hasColors?.());
    this.writer =
      options.writer ??
      ((/** @type {unknown} */ value) => inspect(value, { colors: this.useColors, ...writer.options }));
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    /** @type {typeof COMMANDS} */
    this.commands = Object.assign(Object.create(null), COMMANDS);
    /** The inputs that have been evaluated. @type {string[]} */
    this.lines = [];
    this.resetContext();
    this.on('line', (/** @type {string} */ line) => {
      this.#waiting.put(line);
      this.#takeLines();
    });
    this.on('SIGINT', () => this.#interrupt());
    this.on('close', () => this.#takeLines());
    this.displayPrompt();
  }

  resetContext() {
    this.context = this.useGlobal ? globalThis : newContext(this.output);
    const owner = moduleAt(require('path').resolve('repl'), '<repl>');
    for (const [name, value] of Object.entries({ module: owner, require: makeRequire(owner) })) {
      Object.defineProperty(this.context, name, { value, writable: true, configurable: true });
    }
    exposeBuiltins(this.context);
    this.#defineLatest('_', 'last');
    this.#defineLatest('_error', 'lastError');
    this.lines = [];
    this.emit('reset', this.context);
  }

  /** A variable that follows a member of the server, until the user gives it a value. @param {string} name @param {'last' | 'lastError'} member */
  #defineLatest(name, member) {
    if (Object.hasOwn(this.context, name)) return;
    Object.defineProperty(this.context, name, {
      configurable: true,
      get: () => this[member],
      set: (value) => {
        Object.defineProperty(this.context, name, { value, writable: true });
        this.output.write(`Expression assignment to ${name} now disabled.\n`);
      },
    });
  }

  /** @param {string} keyword @param {unknown} command */
  defineCommand(keyword, command) {
    const definition = /** @type {import('./commands.js').Command} */ (
      typeof command === 'function' ? { action: command } : command
    );
    if (typeof definition?.action !== 'function') throw invalidArgType('cmd.action', 'Function', definition?.action);
    this.commands[keyword] = definition;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#initialPrompt = prompt;
    super.setPrompt(prompt);
  }

  /** @param {boolean} [preserveCursor] */
  displayPrompt(preserveCursor) {
    super.setPrompt(this.#unfinished === '' ? this.#initialPrompt : CONTINUATION_PROMPT);
    if (this.closed) this.output.write(this.getPrompt());
    else this.prompt(preserveCursor);
  }

  clearBufferedCommand() {
    this.#unfinished = '';
  }

  /** @param {string} line @param {Function} callback */
  complete(line, callback) {
    if (this.completer.length === 2) this.completer(line, callback);
    else callback(null, this.completer(line));
  }

  /** @param {string | { filePath: string, size?: number, onHistoryFileLoaded?: Function }} config @param {Function} [callback] */
  setupHistory(config, callback) {
    const {
      filePath,
      size,
      onHistoryFileLoaded = callback,
    } = typeof config === 'string' ? { filePath: config } : config;
    this.historySize = size ?? this.historySize;
    if (filePath) require('internal/repl/history').keepHistory(this, filePath);
    if (onHistoryFileLoaded) process.nextTick(onHistoryFileLoaded, null, this);
  }

  _leave() {
    this.#waiting = new Queue();
    this.close();
  }

  /** Shows an error that no input is waiting for, such as a timer's. @param {unknown} error */
  _showUncaught(error) {
    this.lastError = error;
    this.output.write((this.terminal ? '\r\x1b[K' : '') + describeFailure(error, this.writer));
    if (!this.#isEvaluating) this.displayPrompt(true);
  }

  /** @param {string} code @param {string} [file] where it came from, if it was not typed */
  _evaluate(code, file) {
    const filename = file ?? `REPL${++inputCount}`;
    /** @param {unknown} error @param {unknown} [value] */
    const finish = (error, value) => {
      this.#isEvaluating = false;
      this.#unfinished = error instanceof Recoverable && file === undefined ? code : '';
      if (!error) {
        this.lines.push(code.slice(0, -1));
        this.#showValue(value);
      } else if (this.#unfinished === '') {
        this.lastError = error instanceof Thrown ? error.value : error instanceof Recoverable ? error.err : error;
        this.output.write(describeFailure(this.lastError, this.writer));
      }
      this.displayPrompt(true);
      this.#takeLines();
    };
    this.#isEvaluating = true;
    try {
      this.eval(code, this.context, filename, finish);
    } catch (error) {
      finish(error);
    }
  }

  /** @param {unknown} value */
  #showValue(value) {
    if (value === undefined && this.ignoreUndefined) return;
    this.last = value;
    try {
      this.output.write(`${this.writer(value)}\n`);
    } catch (error) {
      this.output.write(describeFailure(error, this.writer));
    }
  }

  #takeLines() {
    if (this.#isTakingLines) return;
    this.#isTakingLines = true;
    try {
      while (!this.#isEvaluating && this.#waiting.length > 0) this.#take(this.#waiting.take());
    } finally {
      this.#isTakingLines = false;
    }
    if (!this.closed || this.#isEvaluating || this.#hasExited) return;
    this.#hasExited = true;
    this.emit('exit');
  }

  /** @param {string} line */
  #take(line) {
    this.#wasInterrupted = false;
    const [, keyword, argument] = /^\s*\.([a-zA-Z]\S*)\s*(.*?)\s*$/.exec(line) ?? [];
    if (keyword in this.commands) this.commands[keyword].action.call(this, argument);
    else if (this.#unfinished !== '' || (keyword === undefined && line.trim() !== '')) {
      this._evaluate(`${this.#unfinished}${line}\n`);
    } else {
      if (keyword !== undefined) this.output.write('Invalid REPL keyword\n');
      this.displayPrompt();
    }
  }

  #interrupt() {
    const wasIdle = this.line === '' && this.#unfinished === '';
    this.clearLine();
    this.clearBufferedCommand();
    if (wasIdle && this.#wasInterrupted) return this._leave();
    this.#wasInterrupted = wasIdle;
    if (wasIdle) this.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.displayPrompt();
  }
}

module.exports = { REPLServer, writer };
