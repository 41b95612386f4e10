import { Address } from '../../runtime/engine/layout.ts';
import type { NamedBinary } from './naming.ts';
import { codeAt, endOfExpression, fill, matchAll, normalise } from './pattern.ts';
import { resolveConstants, resolvePattern, type Stock } from './stock.ts';

/**
 * The named binary as text that can be edited a function at a time. Functions are given by their C names. Code may say
 * `%name` for `(local.get $name)`, `(i32.const "text")` for a C string and `(i32.const atom:length)` for an atom.
 * `pattern.ts` describes patterns. An edit fails unless its pattern matches just as often as it expects.
 */
export class WatModule {
  readonly stock: Stock;
  /** Functions that the optimiser must not inline. */
  readonly outOfLine: string[] = [];
  #header: string;
  readonly #functions: Map<string, string>;
  readonly #fields: string[] = [];
  readonly #strings = new Map<string, number>();
  #dataEnd: number = Address.addedData;

  constructor(stock: Stock, { header, functions }: NamedBinary) {
    this.stock = stock;
    this.#header = header;
    this.#functions = new Map([...functions].map(([name, body]) => [name.slice(1), body]));
  }

  get names(): string[] {
    return [...this.#functions.keys()];
  }

  body(name: string): string {
    const body = this.#functions.get(name);
    if (body === undefined) throw new Error(`No function ${name}`);
    return body;
  }

  /** What the holes of a pattern hold, where it matches once. */
  find(name: string, pattern: string): Record<string, string> {
    return this.#matches(name, pattern, 1)[0]?.holes ?? {};
  }

  /** Replaces each match. In `code`, `?name` and `*name` are what those holes held, and `&` is the whole match. */
  patch(name: string, pattern: string, code: string, count = 1): void {
    const replacement = this.#code(code);
    let body = this.body(name);
    for (const match of this.#matches(name, pattern, count).reverse()) {
      const text = fill(replacement, match).replaceAll('&', () => body.slice(match.start, match.end));
      body = body.slice(0, match.start) + text + body.slice(match.end);
    }
    this.#functions.set(name, normalise(body));
  }

  /** Runs `code` first wherever a jump to `label` lands. */
  insertAt(name: string, label: string, code: string): void {
    const body = this.body(name);
    const [start] = codeAt(body, label);
    this.#functions.set(name, `${body.slice(0, start)} ${this.#code(code)}${body.slice(start)}`);
  }

  /** Runs `code` as the function starts. It may begin with declarations of locals, or be nothing else. */
  prepend(name: string, code: string): void {
    const [head = ''] = /^\(func \S+(?: \((?:param|result|local) [^()]*\))*/.exec(this.body(name)) ?? [];
    this.#functions.set(name, `${head} ${this.#code(code)}${this.body(name).slice(head.length)}`);
  }

  copy(name: string, newName: string): void {
    if (this.#functions.has(newName)) throw new Error(`There is already a function ${newName}`);
    this.#functions.set(newName, `(func $${newName}${this.body(name).slice(`(func $${name}`.length)}`);
  }

  /** Gives a function a new signature and body. In that, `$NAME.original` is the function as it was. */
  replace(name: string, definition: string): void {
    let original = `${name}.original`;
    while (this.#functions.has(original)) original += '_';
    this.copy(name, original);
    const code = this.#code(definition).replaceAll(`$${name}.original`, () => `$${original}`);
    this.#functions.set(name, `(func $${name} ${code})`);
  }

  /** Runs `before` and `after` around each call of a function that has a result, which `after` sees as `%result`. */
  surround(name: string, before: string, after: string): void {
    const [, parameters = '', type] = /^\(func \S+((?: \(param [^)]*\))*) \(result (\w+)\)/.exec(this.body(name)) ?? [];
    if (type === undefined) throw new Error(`${name} has no result`);
    const declared = parameters.replace(/\$(?=\d)/g, '$$p');
    const call = `(local.set $result (call $${name}.original ${declared.replace(/\(param \$(\S+) \w+\)/g, '%$1')}))`;
    this.replace(name, `${declared} (result ${type}) (local $result ${type}) ${before} ${call} ${after} %result`);
  }

  edit(name: string, edit: (body: string) => string): void {
    this.#functions.set(name, normalise(edit(this.body(name))));
  }

  editAll(edit: (body: string, name: string) => string): void {
    for (const [name, body] of this.#functions) {
      const edited = edit(body, name);
      if (edited !== body) this.#functions.set(name, normalise(edited));
    }
  }

  editHeader(edit: (header: string) => string): void {
    this.#header = edit(this.#header);
  }

  /** They go before the imports that are there already. */
  addImports(imports: string[]): void {
    this.editHeader((header) => header.replace(/^(?= \(import )/m, () => imports.map((line) => ` ${line}\n`).join('')));
  }

  /** Adds functions, which later edits treat like any other, and globals. */
  add(fields: string): void {
    const text = normalise(this.#resolve(fields));
    for (let start = 0; start < text.length; start = endOfExpression(text, start) + 1) {
      const field = text.slice(start, endOfExpression(text, start));
      const [, name] = /^\(func \$([^\s)]+)/.exec(field) ?? [];
      if (name === undefined) this.#fields.push(field);
      else if (this.#functions.has(name)) throw new Error(`There is already a function ${name}`);
      else this.#functions.set(name, field);
    }
  }

  /** The C function pointer to a function, which is its place in the table. It gets a place if it has none. */
  pointerTo(name: string): number {
    const [, head = '', entries = ''] = /^( \(elem \S+ \(i32\.const 1\) )(.*)\)$/m.exec(this.#header) ?? [];
    const table = entries.split(' ');
    if (table.includes(`$${name}`)) return table.indexOf(`$${name}`) + 1;
    this.#header = this.#header
      .replace(/(?<=\(table \S+ )\d+/, `${table.length + 2}`)
      .replace(head + entries, () => `${head}${entries} $${name}`);
    return table.length + 1;
  }

  /** Changes the static data at `address`. */
  write(address: number, bytes: Uint8Array): void {
    this.#fields.push(`(data (i32.const ${address}) "${Buffer.from(bytes).toString('hex').replace(/../g, '\\$&')}")`);
  }

  /** Adds static data, which images and snapshots carry, and returns its address. */
  addData(bytes: Uint8Array): number {
    const address = this.#dataEnd;
    this.#dataEnd += Math.ceil(bytes.length / 8) * 8;
    if (this.#dataEnd > Address.scratch) throw new Error('No room for static data: move `Address.scratch` up');
    this.write(address, bytes);
    return address;
  }

  toString(): string {
    return [this.#header, ...this.#functions.values(), ...this.#fields, ')'].join('\n');
  }

  #resolve(code: string): string {
    return resolveConstants(code, this.stock, (string) => {
      const address = this.stock.addressOf(string) ?? this.#strings.get(string);
      this.#strings.set(string, address ?? this.addData(Buffer.from(`${string}\0`)));
      return this.#strings.get(string) as number;
    });
  }

  #code(code: string): string {
    return normalise(this.#resolve(code));
  }

  #matches(name: string, pattern: string, count: number) {
    const matches = matchAll(this.body(name), resolvePattern(pattern, this.stock));
    if (matches.length !== count) throw new Error(`${name} has ${matches.length} matches, not ${count}, of ${pattern}`);
    return matches;
  }
}
