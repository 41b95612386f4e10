// What the callback and the promise forms of an interface share. The members that start with an underscore are those
// that packages call or replace, to hide a password for one, so everything here goes through them.

const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { AbortError, codedError } = require('internal/errors');
const { Editor } = require('internal/readline/editor');
const { emitKeypressEvents } = require('internal/readline/keypress');
const { readOptions } = require('internal/readline/options');
const screen = require('internal/readline/screen');
const { commandFor, commands, shortcutOf } = require('internal/readline/shortcuts');
const { validateString } = require('internal/validators');
const { StringDecoder } = require('string_decoder');

/** @typedef {import('./keys.js').Key} Key */
/** @typedef {{ onAnswer: (answer: string) => void, onAbort?: (error: Error) => void }} Asker */

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;
const ITERATOR_HIGH_WATER_MARK = 1024;

// The checker cannot tell these apart once they are exported.
const kAsk = /** @type {'ask'} */ (/** @type {unknown} */ (Symbol('ask')));
const kComplete = /** @type {'complete'} */ (/** @type {unknown} */ (Symbol('complete')));

/** @param {string} text */
const splitLines = (text) =>
  text.split(text.includes('\r') || text.includes('\u2028') || text.includes('\u2029') ? LINE_END : '\n');

const isDumbTerminal = () => process.env.TERM === 'dumb';

/**
 * What the constructor copies in, what is set only later, and what each form of an interface adds.
 * @typedef {Emitter & Omit<import('./options.js').Settings, 'history' | 'completer'> & {
 *   history: string[], completer: Callback | undefined, closed?: boolean,
 *   [kComplete](line: string, callback: (error: unknown, completion?: unknown) => void): void,
 * }} Members
 */

class Interface extends /** @type {new () => Members} */ (/** @type {unknown} */ (EventEmitter)) {
  #editor = new Editor(this);
  #decoder = new StringDecoder('utf8');
  /** Input that is not from a terminal, since the last line ended. */
  #partialLine = '';
  #lastReturnAt = -Infinity;
  #wasTab = false;
  /** @type {(Asker & { outerPrompt: string }) | undefined} */
  #question;
  /** @type {unknown} */
  #lines;
  /** @type {(() => void)[]} */
  #cleanUps = [];

  /** @param {...unknown} args */
  constructor(...args) {
    super();
    const { prompt, signal, ...settings } = readOptions(args);
    Object.assign(this, settings);
    this._prompt = prompt;
    this.line = '';
    this.cursor = 0;
    this.prevRows = 0;
    this.historyIndex = -1;
    this.isCompletionEnabled = true;

    const { input, output } = settings;
    this.#follow(input, 'error', (/** @type {unknown} */ error) => this.emit('error', error));
    this.#follow(input, 'end', () => {
      const rest = settings.terminal ? this.line : this.#partialLine + this.#decoder.end();
      if (rest !== '') this.emit('line', rest);
      this.close();
    });
    if (settings.terminal) {
      emitKeypressEvents(input, this);
      this.#follow(input, 'keypress', (/** @type {unknown} */ text, /** @type {Key} */ key) =>
        this._ttyWrite(text, key),
      );
      if (output) this.#follow(output, 'resize', () => this._refreshLine());
      this._setRawMode(true);
    } else {
      this.#follow(input, 'data', (/** @type {string | Uint8Array} */ data) => this._normalWrite(data));
    }
    if (/** @type {Signal | undefined} */ (signal)?.aborted) process.nextTick(() => this.close());
    else if (signal) this.#cleanUps.push(whenAborted(/** @type {Signal} */ (signal), () => this.close()));
    input.resume();
  }

  /** @param {Emitter} stream @param {string} event @param {Callable} listener */
  #follow(stream, event, listener) {
    stream.on(event, listener);
    this.#cleanUps.push(() => stream.removeListener(event, listener));
  }

  #requireOpen() {
    if (this.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
  }

  /** @returns {number} */
  get columns() {
    return this.output?.columns || Infinity;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  }

  /** @returns {string} */
  getPrompt() {
    return this._prompt;
  }

  /** @param {boolean} [preserveCursor] */
  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || isDumbTerminal()) {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  /** @param {string} query @param {Signal | undefined} signal @param {Asker} asker */
  [kAsk](query, signal, { onAnswer, onAbort }) {
    this.#requireOpen();
    if (this.#question === undefined) {
      const stopListening =
        signal &&
        whenAborted(signal, () => {
          this.#endQuestion();
          this.clearLine();
          onAbort?.(new AbortError(undefined, { cause: signal.reason }));
        });
      /** @param {string} answer */
      const answered = (answer) => {
        stopListening?.();
        onAnswer(answer);
      };
      this.#question = { onAnswer: answered, onAbort, outerPrompt: this._prompt };
      this.setPrompt(query);
    }
    this.prompt();
  }

  #endQuestion() {
    const question = this.#question;
    this.#question = undefined;
    if (question !== undefined) this.setPrompt(question.outerPrompt);
    return question;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    this.emit('close');
  }

  [Symbol.dispose]() {
    this.close();
  }

  pause() {
    return this.#setFlow('pause');
  }

  resume() {
    return this.#setFlow('resume');
  }

  /** @param {'pause' | 'resume'} change names the input's method, and the event */
  #setFlow(change) {
    this.#requireOpen();
    const pauses = change === 'pause';
    if (Boolean(this.paused) === pauses) return undefined;
    this.input[change]();
    /** @type {boolean} */
    this.paused = pauses;
    this.emit(change);
    return this;
  }

  /** @param {string | Uint8Array} data @param {Key} [key] */
  write(data, key) {
    this.#requireOpen();
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  }

  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = 0;
    this.prevRows = 0;
  }

  getCursorPos() {
    return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
  }

  [Symbol.asyncIterator]() {
    this.#lines ??= require('internal/readline/lines').iterateLines(this, ITERATOR_HIGH_WATER_MARK);
    return this.#lines;
  }

  /** Whether a line feed now would be the second half of a CRLF. */
  #takeReturn() {
    const isRecent = this.#lastReturnAt > -Infinity && Date.now() - this.#lastReturnAt <= this.crlfDelay;
    this.#lastReturnAt = -Infinity;
    return isRecent;
  }

  /** @param {string | Uint8Array | undefined} data */
  _normalWrite(data) {
    let text = data === undefined ? '' : this.#decoder.write(data);
    if (text === '') return;
    if (this.#takeReturn() && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this.#lastReturnAt = Date.now();
    const lines = splitLines(text);
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = /** @type {string} */ (lines.pop());
    for (let index = 0; index < lines.length; index++) this._onLine(lines[index]);
  }

  /** @param {unknown} text @param {Key | null} [given] */
  _ttyWrite(text, given) {
    const key = given ?? {};
    const editor = this.#editor;
    const shortcut = shortcutOf(key);
    const followsReturn = this.#takeReturn();
    const followsTab = this.#wasTab;
    this.#wasTab = shortcut === 'tab';
    editor.isYanking &&= shortcut === 'meta+y';

    if ((shortcut === 'up' || shortcut === 'down') && !key.shift) {
      editor.searchPrefix ??= this.line.slice(0, this.cursor);
    } else if (editor.searchPrefix !== undefined) {
      editor.searchPrefix = undefined;
      if (this.historyIndex === this.history.length) this.historyIndex = -1;
    }

    const command = commandFor(shortcut);
    if (command !== undefined) {
      if (!isDumbTerminal() || shortcut === 'ctrl+c' || shortcut === 'ctrl+d') command(editor, this);
    } else if (shortcut === 'return' || shortcut === 'enter') {
      if (shortcut === 'return') this.#lastReturnAt = Date.now();
      if (shortcut === 'return' || !followsReturn) this._line();
    } else if (shortcut === 'tab' && this.completer !== undefined && this.isCompletionEnabled) {
      this._tabComplete(followsTab);
    } else if (typeof text === 'string' && !key.ctrl && !key.meta && shortcut !== 'escape') {
      splitLines(text).forEach((piece, index) => {
        if (index > 0) this._line();
        if (piece !== '') this._insertString(piece);
      });
    }
  }

  /** @param {boolean} isRepeated */
  _tabComplete(isRepeated) {
    this.pause();
    this[kComplete](this.line.slice(0, this.cursor), (error, completion) => {
      if (this.closed) return;
      this.resume();
      if (error) this._writeToOutput(`Tab completion error: ${require('internal/util/inspect').inspect(error)}`);
      else
        require('internal/readline/completion').applyCompletion(
          this,
          this.#editor,
          /** @type {[string[], string]} */ (completion),
          isRepeated,
        );
    });
  }

  _line() {
    const line = this._addHistory();
    this.#editor.forgetEdits();
    this.clearLine();
    this._onLine(line);
  }

  /** @param {string} line */
  _onLine(line) {
    if (this.#question === undefined) this.emit('line', line);
    else this.#endQuestion()?.onAnswer(line);
  }

  /** @param {string} reason */
  _abort(reason) {
    this.close();
    this.#question?.onAbort?.(new AbortError(reason));
  }

  _addHistory() {
    return this.#editor.record();
  }

  /** @param {string} text */
  _insertString(text) {
    this.#editor.insert(text);
  }

  /** @param {string} text */
  _writeToOutput(text) {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  }

  /** @param {boolean} mode */
  _setRawMode(mode) {
    const { isRaw } = this.input;
    this.input.setRawMode?.(mode);
    return isRaw;
  }

  _refreshLine() {
    screen.redraw(this);
  }

  /** @param {number} distance */
  _moveCursor(distance) {
    screen.moveBy(this, distance);
  }

  /** @param {string} text */
  _getDisplayPos(text) {
    return screen.positionAfter(text, this.columns, this.tabSize);
  }

  _getCursorPos() {
    return this.getCursorPos();
  }

  static {
    for (const [name, command] of Object.entries(commands)) {
      if (!/^(word|history|delete(?!Or))/.test(name)) continue;
      /** @this {Interface} */
      /** @type {Interface & Fields} */ (Interface.prototype)[`_${name}`] = function () {
        command(this.#editor, this);
      };
    }
  }
}

/** @param {Signal} signal @param {() => void} listener @returns {() => void} stops listening */
function whenAborted(signal, listener) {
  signal.addEventListener('abort', listener, { once: true });
  return () => signal.removeEventListener('abort', listener);
}

module.exports = { Interface: callable(Interface), kAsk, kComplete };
