/** `npm run engine`: reads the binary with the names that `symbols/` gives it. */
import { spawnSync } from 'node:child_process';
import { inspect, parseArgs } from 'node:util';
import { ROOT } from '../paths.ts';
import { Finder, nameBinary } from './naming.ts';
import { codeAt, matchAll } from './pattern.ts';
import { print } from './print.ts';
import { applyEdits, readEdits, readSymbols } from './series.ts';
import { resolvePattern, Stock, stockBytes, typeOf } from './stock.ts';
import { calleesOf, stringsOf, suggestAnchor } from './suggest.ts';

const USAGE = `npm run engine -- COMMAND [--edited]

  show FUNCTION[:LABEL]...  Print functions (JS_Call, f123), or the code at a label (JS_CallInternal:op.drop)
  find TEXT...              List the functions that have TEXT in a name, a built-in's name or a string
  callers FUNCTION...       List the functions that call it
  match PATTERN             List the functions that have the pattern
  anchor FUNCTION...        Propose an entry for tools/engine/symbols
  dump                      Print every function
  check EDIT...             Build without the edit, and see that its test fails. This overwrites dist

--edited shows the binary after the edits.`;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { edited: { type: 'boolean' } } });
const [command = '', ...operands] = positionals;
const stock = await Stock.read(stockBytes());
const symbols = await readSymbols();
const { names } = nameBinary(stock, symbols);
const edits = await readEdits();
// `check` applies them all as well, so that a series that is broken anyway proves nothing.
const module = await applyEdits(stock, values.edited || command === 'check' ? edits : []);

const numberOf = (name: string): string => [...names].find(([, each]) => each === `$${name}`)?.[0] ?? `$${name}`;
const nameOf = (word: string): string => names.get(`$${word}`)?.slice(1) ?? word;
const callersOf = (name: string): string[] =>
  module.names.filter((each) => matchAll(module.body(each), `(call $${name}`).length > 0);
const abridge = (list: string[]): string => list.slice(0, 12).join(' ') + (list.length > 12 ? ` (${list.length})` : '');

function aliasesOf(name: string): string[] {
  const id = numberOf(name);
  const entries = stock.builtins.flat().filter((entry) => entry.function === id);
  return [...entries.map((entry) => entry.name), ...[...stock.exports].flatMap(([c, each]) => (each === id ? c : []))];
}

function summary(name: string): string {
  const body = module.body(name);
  const pointer = stock.table.indexOf(numberOf(name));
  const facts = [
    `;; ${name}: ${typeOf(body)}, ${body.length} characters${pointer > 0 ? `, pointer ${pointer}` : ''}`,
    ['is', abridge(aliasesOf(name))],
    ['says', abridge(stringsOf(body, stock).map((string) => JSON.stringify(string)))],
    ['calls', abridge(calleesOf(body))],
    ['called by', abridge(callersOf(name))],
  ];
  return facts
    .flatMap((fact) => (typeof fact === 'string' ? fact : fact[1] ? `;;   ${fact.join(' ')}` : []))
    .join('\n');
}

function show(operand: string): string {
  const [word = '', label] = operand.split(':');
  const body = module.body(nameOf(word));
  if (label !== undefined) return `;; ${operand}\n${print(body.slice(...codeAt(body, `$${label}`)), stock)}`;
  return `${summary(nameOf(word))}\n${print(body, stock)}\n`;
}

function check(name: string): string {
  const [file, title] = edits.find((edit) => edit.name === name)?.test ?? [];
  if (file === undefined || title === undefined) throw new Error(`There is no edit ${name}`);
  const fails = (...args: string[]) =>
    spawnSync('npx', args, { cwd: ROOT, env: { ...process.env, ENGINE_WITHOUT: name } }).status !== 0;
  if (fails('tsx', 'tools/assets.ts', '--quick', '--without', name)) return `${name}: the build fails without it`;
  if (fails('vitest', 'run', file, '-t', title.replace(/%\w|\W/g, '.*'))) return `${name}: needed`;
  process.exitCode = 1;
  return `${name}: its test PASSES without it`;
}

const list = (test: (name: string) => boolean): string => module.names.filter(test).map(summary).join('\n');

const COMMANDS: Record<string, (operand: string) => string> = {
  show,
  find: (text) =>
    list((name) => [name, ...aliasesOf(name), ...stringsOf(module.body(name), stock)].some((s) => s.includes(text))),
  callers: (word) => callersOf(nameOf(word)).map(summary).join('\n'),
  match: (pattern) => list((name) => matchAll(module.body(name), resolvePattern(pattern, stock)).length > 0),
  anchor: (word) => {
    const anchor = suggestAnchor(numberOf(word), stock, new Finder(stock, symbols), names);
    return `${word}: ${anchor ? inspect(anchor, { breakLength: Infinity }) : 'none found; try `in`'},`;
  },
  check,
};

if (command === 'dump') for (const name of module.names) console.log(show(name));
else if (COMMANDS[command] === undefined || operands.length === 0) console.log(USAGE);
else for (const operand of operands) console.log(COMMANDS[command](operand));
