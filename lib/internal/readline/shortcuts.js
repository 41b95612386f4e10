// What each editing key does. Enter, Tab and text are the interface's own business.

const { clearScreenDown, cursorTo } = require('internal/readline/cursor');

/** @typedef {InstanceType<typeof import('./interface.js').Interface>} Interface */
/** @typedef {(editor: InstanceType<typeof import('./editor.js').Editor>, rl: Interface) => void} Command */

/** @satisfies {Record<string, Command>} */
const commands = {
  start: (_, rl) => rl._moveCursor(-Infinity),
  end: (_, rl) => rl._moveCursor(Infinity),
  left: (editor, rl) => rl._moveCursor(-editor.charBehind),
  right: (editor, rl) => rl._moveCursor(editor.charAhead),
  wordLeft: (editor, rl) => rl._moveCursor(-editor.wordBehind),
  wordRight: (editor, rl) => rl._moveCursor(editor.wordAhead),
  deleteLeft: (editor) => editor.erase(editor.charBehind, 0),
  deleteRight: (editor) => editor.erase(0, editor.charAhead),
  deleteWordLeft: (editor) => editor.erase(editor.wordBehind, 0),
  deleteWordRight: (editor) => editor.eraseWordAhead(),
  deleteLineLeft: (editor, rl) => void editor.kill(rl.cursor, 0),
  deleteLineRight: (editor, rl) => void editor.kill(0, rl.line.length - rl.cursor),
  historyPrev: (editor) => editor.recall(1),
  historyNext: (editor) => editor.recall(-1),
  interrupt: (_, rl) => void (rl.emit('SIGINT') || rl._abort('Aborted with Ctrl+C')),
  deleteOrClose(editor, rl) {
    if (rl.line === '') rl._abort('Aborted with Ctrl+D');
    else editor.erase(0, editor.charAhead);
  },
  clearScreen(_, rl) {
    cursorTo(rl.output, 0, 0);
    clearScreenDown(rl.output);
    rl._refreshLine();
  },
  suspend(_, rl) {
    if (process.platform === 'win32' || rl.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      if (!rl.paused) {
        rl.pause();
        rl.emit('SIGCONT');
      }
      rl._setRawMode(true);
      rl._refreshLine();
    });
    rl._setRawMode(false);
    process.kill(process.pid, 'SIGTSTP');
  },
};

/** @type {[Command, ...string[]][]} */
const SHORTCUTS = [
  [commands.start, 'home', 'ctrl+a'],
  [commands.end, 'end', 'ctrl+e'],
  [commands.left, 'left', 'ctrl+b'],
  [commands.right, 'right', 'ctrl+f'],
  [commands.wordLeft, 'ctrl+left', 'meta+b'],
  [commands.wordRight, 'ctrl+right', 'meta+f'],
  [commands.deleteLeft, 'backspace', 'ctrl+h'],
  [commands.deleteRight, 'delete'],
  [commands.deleteOrClose, 'ctrl+d'],
  [commands.deleteWordLeft, 'ctrl+w', 'ctrl+backspace', 'meta+backspace'],
  [commands.deleteWordRight, 'ctrl+delete', 'meta+d', 'meta+delete'],
  [commands.deleteLineLeft, 'ctrl+u', 'ctrl+shift+backspace'],
  [commands.deleteLineRight, 'ctrl+k', 'ctrl+shift+delete'],
  [commands.historyPrev, 'up', 'ctrl+p'],
  [commands.historyNext, 'down', 'ctrl+n'],
  [commands.interrupt, 'ctrl+c'],
  [commands.clearScreen, 'ctrl+l'],
  [commands.suspend, 'ctrl+z'],
  [(editor) => editor.yank(), 'ctrl+y'],
  [(editor) => editor.yankOlder(), 'meta+y'],
  [(editor) => editor.undo(), '\x1f'],
  [(editor) => editor.redo(), '\x1e'],
];

const byShortcut = new Map(
  SHORTCUTS.flatMap(([command, ...shortcuts]) => shortcuts.map((shortcut) => [shortcut, command])),
);

/** @param {import('./keys.js').Key} key */
function shortcutOf({ name, sequence, ctrl, meta, shift }) {
  if (sequence === '\x1f' || sequence === '\x1e') return sequence;
  return (ctrl ? (shift ? 'ctrl+shift+' : 'ctrl+') : meta ? 'meta+' : '') + name;
}

/** @param {string} shortcut */
const commandFor = (shortcut) => byShortcut.get(shortcut);

module.exports = { commandFor, commands, shortcutOf };
