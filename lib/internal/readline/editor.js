// The editing commands. The line, the cursor and the history stay on the interface, where programs read and set them.

/** @typedef {InstanceType<typeof import('./interface.js').Interface>} Interface */
/** @typedef {{ line: string, cursor: number }} Draft */

const MAX_KILLS = 32;
const MAX_UNDOS = 2048;

const WORD_AHEAD = /^(?:\s+|[^\w\s]+|\w+)\s*/;
const DELETABLE_AHEAD = /^(?:\s+|\W+|\w+)\s*/;
/** Matched against the text in reverse, as a search for the same at the end would take quadratic time. */
const WORD_BEHIND = /^\s*(?:[^\w\s]+|\w+)?/;

class Editor {
  #rl;
  /** Newest first. @type {string[]} */
  #kills = [];
  #killIndex = 0;
  /** @type {Draft[]} */
  #undos = [];
  /** @type {Draft[]} */
  #redos = [];
  /** What had been typed when the arrow keys began to search the history for it. @type {string | undefined} */
  searchPrefix;
  isYanking = false;

  /** @param {Interface} rl */
  constructor(rl) {
    this.#rl = rl;
  }

  get charBehind() {
    const { line, cursor } = this.#rl;
    return Math.min(cursor, (line.codePointAt(cursor - 2) ?? 0) > 0xffff ? 2 : 1);
  }

  get charAhead() {
    const { line, cursor } = this.#rl;
    return Math.min(line.length - cursor, (line.codePointAt(cursor) ?? 0) > 0xffff ? 2 : 1);
  }

  get wordBehind() {
    const { line, cursor } = this.#rl;
    return WORD_BEHIND.exec(line.slice(0, cursor).split('').reverse().join(''))?.[0].length ?? 0;
  }

  get wordAhead() {
    return this.#ahead(WORD_AHEAD);
  }

  /** @param {RegExp} pattern */
  #ahead(pattern) {
    return pattern.exec(this.#rl.line.slice(this.#rl.cursor))?.[0].length ?? 0;
  }

  #remember() {
    if (this.#undos.push({ line: this.#rl.line, cursor: this.#rl.cursor }) > MAX_UNDOS) this.#undos.shift();
  }

  /** @param {Draft} draft */
  #show({ line, cursor }) {
    this.#rl.line = line;
    this.#rl.cursor = cursor;
    this.#rl._refreshLine();
  }

  /** Replaces text around the cursor, and returns what was there. @param {number} behind @param {number} ahead */
  splice(behind, ahead, text = '') {
    const { line, cursor } = this.#rl;
    this.#remember();
    this.#show({
      line: line.slice(0, cursor - behind) + text + line.slice(cursor + ahead),
      cursor: cursor - behind + text.length,
    });
    return line.slice(cursor - behind, cursor + ahead);
  }

  /** @param {number} behind @param {number} ahead */
  erase(behind, ahead) {
    if (behind + ahead > 0) this.splice(behind, ahead);
  }

  eraseWordAhead() {
    this.erase(0, this.#ahead(DELETABLE_AHEAD));
  }

  /** @param {string} text */
  insert(text) {
    const rl = this.#rl;
    if (rl.cursor < rl.line.length) {
      this.splice(0, 0, text);
      return;
    }
    this.#remember();
    // Pasted text is only echoed. Measuring the line after each of its characters would take quadratic time.
    const rowBefore = rl.isCompletionEnabled ? rl.getCursorPos().rows : undefined;
    rl.line += text;
    rl.cursor += text.length;
    if (rowBefore === undefined || rl.getCursorPos().rows === rowBefore) rl._writeToOutput(text);
    else rl._refreshLine();
    if (rowBefore !== undefined) rl.prevRows = rl.getCursorPos().rows;
  }

  /** @param {number} behind @param {number} ahead */
  kill(behind, ahead) {
    const text = this.splice(behind, ahead);
    if (text === '' || text === this.#kills[0]) return;
    this.#kills = [text, ...this.#kills.slice(0, MAX_KILLS - 1)];
    this.#killIndex = 0;
  }

  yank() {
    if (this.#kills.length === 0) return;
    this.isYanking = true;
    this.insert(this.#kills[this.#killIndex]);
  }

  yankOlder() {
    if (!this.isYanking || this.#kills.length < 2) return;
    const { length } = this.#kills[this.#killIndex];
    this.#killIndex = (this.#killIndex + 1) % this.#kills.length;
    this.splice(length, 0, this.#kills[this.#killIndex]);
  }

  undo() {
    this.#travel(this.#undos, this.#redos);
  }

  redo() {
    this.#travel(this.#redos, this.#undos);
  }

  /** @param {Draft[]} from @param {Draft[]} to */
  #travel(from, to) {
    const draft = from.pop();
    if (draft === undefined) return;
    to.push({ line: this.#rl.line, cursor: this.#rl.cursor });
    this.#show(draft);
  }

  forgetEdits() {
    this.#undos = [];
    this.#redos = [];
  }

  /** @param {1 | -1} step 1 for an older entry */
  recall(step) {
    const rl = this.#rl;
    const { history } = rl;
    const prefix = this.searchPrefix ?? '';
    let index = rl.historyIndex + step;
    if (index < -1 || index > history.length || history.length === 0) return;
    while (history[index] !== undefined && (!history[index].startsWith(prefix) || history[index] === rl.line))
      index += step;
    const line = history[index] ?? prefix;
    rl.historyIndex = index;
    this.#remember();
    this.#show({ line, cursor: line.length });
  }

  /** Adds the line to the history and returns it. */
  record() {
    const rl = this.#rl;
    const { line, history } = rl;
    if (rl.historySize === 0 || line.trim() === '') return line;
    if (history[0] !== line) {
      const earlier = rl.removeHistoryDuplicates ? history.indexOf(line) : -1;
      if (earlier >= 0) history.splice(earlier, 1);
      if (history.unshift(line) > rl.historySize) history.pop();
    }
    rl.historyIndex = -1;
    rl.emit('history', history);
    return line;
  }
}

module.exports = { Editor };
