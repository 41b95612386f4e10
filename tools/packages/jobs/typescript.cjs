const ts = require('typescript');

const name = '/virtual/main.ts';
const source = `enum Level { Low, High }
class Box<T> { constructor(private value: T) {} async get(): Promise<T> { return this.value; } }
export const wrong: string = [1, 2].map((n) => new Box(n));
export const level = Level.Hihg;`;
const options = {
  target: ts.ScriptTarget.ES2016,
  lib: ['lib.es2016.d.ts'],
  types: [],
  strict: true,
  declaration: true,
};
const host = ts.createCompilerHost(options);
const { readFile } = host;
host.readFile = (file) => (file === name ? source : readFile(file));
const program = ts.createProgram([name], options, host);
for (const { messageText } of program.getSemanticDiagnostics(program.getSourceFile(name)))
  console.log(ts.flattenDiagnosticMessageText(messageText, '\n'));
program.emit(undefined, (file, text) => console.log(file, text));
