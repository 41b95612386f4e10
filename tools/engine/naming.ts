/** Gives the functions, locals and labels of the binary their names, from the anchors in `symbols/`. */
import { matchAll } from './pattern.ts';
import { resolvePattern, type Stock, typeOf } from './stock.ts';

type OneOrMore = string | string[];

/** What tells a function from all the others. Exactly one must fit every field. */
export interface Anchor {
  /** The package exports it under its C name. */
  exported?: true;
  /** Its name in a table of built-ins, such as `hypot` or `get size`. */
  builtin?: string;
  /** Where several tables have that name, one that is nearer to the right entry than to the others. */
  beside?: string;
  /** C strings that it uses, whole. */
  says?: OneOrMore;
  /** As `typeOf` writes it. */
  type?: string;
  calls?: OneOrMore;
  calledBy?: OneOrMore;
  /** Patterns that its code has. Locals and labels have no names yet, so they are holes. */
  has?: OneOrMore;
  /** Another function, and a pattern in it whose hole `?it` is this one, or a pointer to it. */
  in?: [name: string, pattern: string];
}

export interface FunctionSymbol extends Anchor {
  /** The names of its parameters, with spaces between. */
  parameters?: string;
  /** Patterns, tried in order. Each hole `?name` gives that name to the local or label in it. */
  names?: string[];
  /** Dotted names for the labels of its largest `br_table`. A shared label takes the first, unless `names` has one. */
  cases?: string[];
}

/** By C name. Several files may describe one function, and then all that they say must hold. */
export type Symbols = Record<string, FunctionSymbol>;

const each = (values: OneOrMore | undefined): string[] => [values ?? []].flat();

/** Finds functions in the binary before it has names. */
export class Finder {
  readonly #stock: Stock;
  readonly #anchors = new Map<string, FunctionSymbol[]>();
  readonly #found = new Map<string, string | undefined>();

  constructor(stock: Stock, symbols: Symbols[]) {
    this.#stock = stock;
    for (const [name, symbol] of symbols.flatMap((file) => Object.entries(file))) {
      this.#anchors.set(name, [...(this.#anchors.get(name) ?? []), symbol]);
    }
  }

  get symbols(): ReadonlyMap<string, FunctionSymbol[]> {
    return this.#anchors;
  }

  /** The number of the function that has this name. */
  find(name: string): string {
    if (!this.#found.has(name)) {
      const anchors = this.#anchors.get(name);
      if (anchors === undefined) throw new Error(`No file in tools/engine/symbols has ${name}`);
      this.#found.set(name, undefined);
      const fits = anchors.reduce((ids, anchor) => this.fitting(anchor, name, ids), [...this.#stock.functions.keys()]);
      if (fits.length !== 1) throw new Error(`${fits.length} functions fit ${name}: ${fits.slice(0, 8).join(' ')}`);
      this.#found.set(name, fits[0]);
    }
    const id = this.#found.get(name);
    if (id === undefined) throw new Error(`The anchor of ${name} depends on itself`);
    return id;
  }

  fitting(anchor: Anchor, name: string, among: string[]): string[] {
    const stock = this.#stock;
    const body = (id: string) => stock.functions.get(id) as string;
    const calls = (caller: string, callee: string) => matchAll(body(caller), `(call ${callee}`).length > 0;
    const has = (pattern: string) => (id: string) => matchAll(body(id), pattern).length > 0;
    const oneOf = (ids: (string | undefined)[]) => (id: string) => ids.includes(id);
    const tests = [
      ...(anchor.exported ? [oneOf([stock.exports.get(name)])] : []),
      ...each(anchor.builtin).map((builtin) => oneOf(this.#builtins(builtin, anchor.beside))),
      ...(anchor.in ? [oneOf(this.#inHole(...anchor.in))] : []),
      ...each(anchor.type).map((type) => (id: string) => typeOf(body(id)) === type),
      ...each(anchor.says).map((string) => has(this.#pattern(`(i32.const ${JSON.stringify(string)})`))),
      ...each(anchor.calls).map((callee) => has(`(call ${this.find(callee)}`)),
      ...each(anchor.calledBy).map((caller) => (id: string) => calls(this.find(caller), id)),
      ...each(anchor.has).map((pattern) => has(this.#pattern(pattern))),
    ];
    return tests.reduce((ids, test) => ids.filter(test), among);
  }

  #pattern(pattern: string): string {
    return resolvePattern(pattern, this.#stock).replace(/(?<=\(call )\$(\w+)/g, (_, name) => this.find(name));
  }

  #inHole(name: string, pattern: string): (string | undefined)[] {
    const matches = matchAll(this.#stock.functions.get(this.find(name)) as string, this.#pattern(pattern));
    return matches.map(({ holes: { it = '' } }) => (it.startsWith('$') ? it : this.#stock.table[Number(it)]));
  }

  #builtins(name: string, beside: string | undefined): string[] {
    const all = this.#stock.builtins.flat();
    const entries = all.filter((entry) => entry.name === name);
    if (beside === undefined) return entries.map((entry) => entry.function);
    const marks = all.filter((entry) => entry.name === beside);
    const distances = entries.map(({ address }) => Math.min(...marks.map((mark) => Math.abs(mark.address - address))));
    return entries.filter((_, index) => distances[index] === Math.min(...distances)).map((entry) => entry.function);
  }
}

/** What binaryen calls a local or a label, which changes with every build of QuickJS. */
export const NUMBERED = /\$(?:\d+|(?:block|label)\d*|scratch(?:_\d+)?)(?![\w.])/;

function rename(body: string, names: Map<string, string>): string {
  for (const [old, name] of names) {
    if (old === name) continue;
    const isCase = old.includes('.');
    if (!NUMBERED.test(old) && !isCase) throw new Error(`${name} is already called ${old}`);
    if (matchAll(body, name).length > 0) throw new Error(`Two things are called ${name}`);
  }
  return body.replace(/\$[\w.]+/g, (word) => names.get(word) ?? word);
}

function nameInside(original: string, symbols: FunctionSymbol[], stock: Stock): string {
  let body = original;
  const matches = (pattern: string) => {
    const found = matchAll(body, resolvePattern(pattern, stock));
    const readings = new Set(found.map(({ holes }) => JSON.stringify(holes))).size;
    if (found[0] === undefined || readings > 1) throw new Error(`${readings} readings of ${pattern}`);
    return found[0];
  };
  for (const { parameters } of symbols) {
    const declared = [...body.matchAll(/\(param (\S+)/g)].map(([, old]) => old as string);
    const names = parameters?.split(' ') ?? [];
    if (parameters !== undefined && names.length !== declared.length) throw new Error(`${declared.length} parameters`);
    body = rename(body, new Map(names.map((name, index) => [declared[index] as string, `$${name}`])));
  }
  for (const { cases } of symbols) {
    if (cases === undefined) continue;
    const tables = [...body.matchAll(/\(br_table ([^(]*) /g)].map(([, labels = '']) => labels.split(' '));
    const [labels = []] = tables.sort((a, b) => b.length - a.length);
    if (labels.length !== cases.length + 1) throw new Error(`${labels.length - 1} cases, not ${cases.length}`);
    body = rename(body, new Map(cases.map((name, index) => [labels[index] as string, `$${name}`] as const).reverse()));
  }
  for (const pattern of symbols.flatMap(({ names = [] }) => names)) {
    const holes = Object.entries(matches(pattern).holes).filter(([, old]) => old.startsWith('$'));
    body = rename(body, new Map(holes.map(([name, old]) => [old, `$${name}`])));
  }
  return body;
}

export interface NamedBinary {
  header: string;
  functions: Map<string, string>;
  /** The name of each function that has one, by its number. */
  names: Map<string, string>;
}

export function nameBinary(stock: Stock, symbols: Symbols[]): NamedBinary {
  const finder = new Finder(stock, symbols);
  const names = new Map<string, string>();
  for (const name of finder.symbols.keys()) {
    const id = finder.find(name);
    if (names.has(id)) throw new Error(`${name} is the function that is already called ${names.get(id)}`);
    names.set(id, `$${name}`);
  }
  const named = (text: string) => text.replace(/\$(?:f|import)\d+/g, (id) => names.get(id) ?? id);
  const functions = new Map([...stock.functions].map(([id, body]) => [named(id), named(body)]));
  for (const [name, described] of finder.symbols) {
    try {
      functions.set(`$${name}`, nameInside(functions.get(`$${name}`) as string, described, stock));
    } catch (cause) {
      throw new Error(`In ${name}: ${(cause as Error).message}`, { cause });
    }
  }
  for (const id of stock.functions.keys()) if (id.startsWith('$import')) functions.delete(named(id));
  return { header: named(stock.header), functions, names };
}
