// The commands that start with a dot. Each is called on the server, and ends by showing the prompt.

/** @typedef {import('./server.js').Server} Server */
/** @typedef {{ help?: string, action: (this: Server, argument: string) => void }} Command */

/**
 * @param {Server} server
 * @param {string} file
 * @param {string} verb
 * @param {() => void} use
 */
function withFile(server, file, verb, use) {
  try {
    if (file === '') throw new Error('a file name must follow the command');
    use();
  } catch (error) {
    server.output.write(`Failed to ${verb}: ${/** @type {Error} */ (error).message}\n`);
    server.displayPrompt();
  }
}

/** @type {Record<string, Command>} */
const COMMANDS = {
  break: {
    help: 'Abandon the unfinished input',
    action() {
      this.clearBufferedCommand();
      this.displayPrompt();
    },
  },
  clear: {
    help: 'Abandon the unfinished input, and the context if it is not the global one',
    action() {
      this.clearBufferedCommand();
      if (!this.useGlobal) {
        this.output.write('Clearing context...\n');
        this.resetContext();
      }
      this.displayPrompt();
    },
  },
  exit: {
    help: 'Leave the REPL',
    action() {
      this._leave();
    },
  },
  help: {
    help: 'Print this text',
    action() {
      const names = Object.keys(this.commands).sort();
      const width = Math.max(...names.map((name) => name.length)) + 3;
      const lines = names.map((name) => `.${name.padEnd(width)}${this.commands[name].help ?? ''}`.trimEnd());
      this.output.write(`${lines.join('\n')}\n\nCtrl+C stops the current input or evaluation, and Ctrl+D leaves\n`);
      this.displayPrompt();
    },
  },
  load: {
    help: 'Run a file in this session',
    action(file) {
      withFile(this, file, 'load', () => {
        const source = `${require('fs').readFileSync(file, 'utf8')}`.replace(/^\ufeff/, '');
        this._evaluate(`${source}\n`, require('path').resolve(file));
      });
    },
  },
  save: {
    help: "Write this session's inputs to a file",
    action(file) {
      withFile(this, file, 'save', () => {
        require('fs').writeFileSync(file, this.lines.join('\n'));
        this.output.write(`Session saved to: ${file}\n`);
        this.displayPrompt();
      });
    },
  },
};

module.exports = { COMMANDS };
