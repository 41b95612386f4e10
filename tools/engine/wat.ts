/** Where the parenthesis at `start` has closed. */
export function endOfExpression(text: string, start: number): number {
  let end = start;
  for (let depth = 0; end === start || depth > 0; end++) depth += Number(text[end] === '(') - Number(text[end] === ')');
  return end;
}

/** A WebAssembly text module that can be edited a function at a time. Every edit fails unless it matches exactly. */
export class WatModule {
  #header: string;
  readonly #functions = new Map<string, string>();
  #additions = '';
  /** Functions that the optimiser must not inline. */
  readonly outOfLine: string[] = [];

  constructor(text: string) {
    const [header = '', ...functions] = text.split(/\n(?= \(func )/);
    this.#header = header;
    for (const body of functions) {
      const flat = body
        .slice(0, body.indexOf('\n )') + 3)
        .replace(/\s+/g, ' ')
        .replaceAll(' )', ')');
      this.#functions.set(flat.split(' ')[2] as string, flat);
    }
  }

  editHeader(edit: (header: string) => string): void {
    this.#header = edit(this.#header);
  }

  /** Replaces the one occurrence of `before` in a function. */
  patch(name: string, before: string, after: string): void {
    const parts = this.#body(name).split(before);
    if (parts.length !== 2) throw new Error(`${name}: ${parts.length - 1} matches of ${before}`);
    this.#functions.set(name, parts.join(after));
  }

  copy(name: string, newName: string): void {
    this.#functions.set(
      newName,
      this.#body(name).replace(`(func ${name} `, () => `(func ${newName} `),
    );
  }

  /** Gives a function a new signature and body. The old one stays callable as `NAME.original`. */
  replace(name: string, definition: string): void {
    this.copy(name, `${name}.original`);
    this.#functions.set(name, `(func ${name} ${definition})`);
  }

  /** Runs `before` and `after` around each call of a function that has a result. */
  surround(name: string, before: string, after: string): void {
    const [, parameters = '', type] =
      /^ ?\(func \S+((?: \(param [^)]*\))*) \(result (\w+)\)/.exec(this.#body(name)) ?? [];
    if (type === undefined) throw new Error(`${name} has no result`);
    const args = parameters.replace(/\(param (\S+) \w+\)/g, '(local.get $1)');
    const call = `(local.set $result (call ${name}.original ${args}))`;
    this.replace(
      name,
      `${parameters} (result ${type}) (local $result ${type}) ${before} ${call} ${after} (local.get $result)`,
    );
  }

  edit(name: string, edit: (body: string) => string): void {
    this.#functions.set(name, edit(this.#body(name)));
  }

  editAll(edit: (body: string, name: string) => string): void {
    for (const [name, body] of this.#functions) this.#functions.set(name, edit(body, name));
  }

  add(fields: string): void {
    this.#additions += `${fields}\n`;
  }

  /** Appends a function to the indirect-call table and returns its index, which is a C function pointer. */
  addToTable(name: string): number {
    const size = Number(/\(table \$0 (\d+)/.exec(this.#header)?.[1]);
    this.#header = this.#header
      .replace(/\(table \$0 \d+/, () => `(table $0 ${size + 1}`)
      .replace(/^( \(elem .*)\)$/m, (_, entries) => `${entries} ${name})`);
    return size;
  }

  toString(): string {
    return `${this.#header}\n${[...this.#functions.values()].join('\n')}\n${this.#additions})`;
  }

  #body(name: string): string {
    const body = this.#functions.get(name);
    if (body === undefined) throw new Error(`No function ${name}`);
    return body;
  }
}
