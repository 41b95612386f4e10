/** The binary as quickjs-emscripten ships it, as text, with the facts by which anchors find its functions. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Address } from '../../runtime/engine/layout.ts';
import { normalise } from './pattern.ts';

/** The one binary that `runtime/engine/layout.ts` describes. */
const STOCK_SHA256 = '105c3bed22d457e43e3d1c3c1c6959fda62a8fe06f0fc8a985303c3a2be72232';

function readShipped(entry: string): Buffer {
  const fromWrapper = createRequire(createRequire(import.meta.url).resolve('quickjs-emscripten'));
  return readFileSync(fromWrapper.resolve(`@jitl/quickjs-wasmfile-release-sync/${entry}`));
}

export const stockBytes = (): Uint8Array => readShipped('wasm');

/** One `JSCFunctionListEntry` that holds a function. */
export interface Builtin {
  /** As JavaScript knows it: `hypot`, `get size`, `set lastIndex`, `[Symbol.iterator]`. */
  name: string;
  function: string;
  /** Where the pointer to the function is. */
  address: number;
  magic: number;
}

const ENTRY_SIZE = 16;
const Entry = { flags: 4, kind: 5, magic: 6, first: 8, second: 12 };
const EntryKind = { function: 0, accessor: 1, accessorWithMagic: 2, last: 11 };
const TYPE_LETTERS: Record<string, string> = { i32: 'i', i64: 'j', f32: 'f', f64: 'd' };

/** In Emscripten's notation: the result or `v`, then the parameters, with `i` for i32, `j` for i64 and `d` for f64. */
export function typeOf(definition: string): string {
  const [head = ''] = /^\(func[^()]*(?: ?\((?:param|result) [^()]*\))*/.exec(definition) ?? [];
  const [parameters = '', result = ''] = head.split('(result');
  const letters = (text: string) => (text.match(/\b[if](32|64)\b(?=[ )])/g) ?? []).map((type) => TYPE_LETTERS[type]);
  return [letters(result)[0] ?? 'v', ...letters(parameters.replace(/\$\S+/g, ''))].join('');
}

/** Binaryen numbers functions, types and locals alike, so each kind gets a spelling of its own. */
function tellApart(text: string): string {
  const types = new Map([...text.matchAll(/^ \(type (\S+) (.*)\)$/gm)].map(([, id, type]) => [id, typeOf(`${type}`)]));
  return text
    .replace(/(\((?:func|call|start) \$)(?=\d)/g, '$1f')
    .replace(/^( \(elem \S+ )(.*)/m, (_, head, entries: string) => head + entries.replaceAll('$', '$f'))
    .replace(/\(type (\$\d+)/g, (_, id) => `(type $${types.get(id)}`)
    .replaceAll('$fimport$', '$import')
    .replaceAll('$global$0', '$stackPointer')
    .replaceAll('$mimport$0', '$memory');
}

export class Stock {
  readonly header: string;
  /** One line each, by number: `$f12`. An import, `$import3`, has only its type. */
  readonly functions = new Map<string, string>();
  /** What each C function pointer points to. */
  readonly table: string[];
  readonly data = Buffer.alloc(Address.runtime);
  /** By their C names, which only the package's JavaScript has. */
  readonly exports = new Map<string, string>();
  /** Tables that lie side by side count as one. */
  readonly builtins: Builtin[][] = [];
  readonly #strings = new Map<string, number>();

  static async read(bytes: Uint8Array): Promise<Stock> {
    if (createHash('sha256').update(bytes).digest('hex') !== STOCK_SHA256) {
      throw new Error('The quickjs-emscripten binary is not the one that tools/engine describes. Pin version 0.32.0.');
    }
    const { default: binaryen } = await import('binaryen');
    const module = binaryen.readBinary(bytes);
    const stock = new Stock(tellApart(module.emitText()));
    module.dispose();
    return stock;
  }

  private constructor(text: string) {
    const [header = '', ...functions] = text.split(/\n(?= \(func )/);
    this.header = header;
    const imports = [...header.matchAll(/^ \(import \S+ \S+ (\(func .*)\)$/gm)].map(([, type]) => `${type}`);
    for (const body of [...imports, ...functions.map((each) => normalise(each.slice(0, each.indexOf('\n )') + 3)))]) {
      this.functions.set(/\$\w+/.exec(body)?.[0] as string, body);
    }
    this.table = ['', ...(/^ \(elem .*/m.exec(header)?.[0].match(/\$f\d+/g) ?? [])];
    for (const [, address, escaped = ''] of header.matchAll(/^ \(data \S+ \(i32\.const (\d+)\) "(.*)"\)$/gm)) {
      this.data.write(unescapeData(escaped), Number(address), 'latin1');
    }
    const glue = readShipped('emscripten-module').toString();
    for (const [, name = '', short] of glue.matchAll(/\._(\w+)=\s*\w\.([\w$]+)/g)) {
      const [, id] = header.split(`(export "${short}" (func `);
      if (id !== undefined) this.exports.set(name, id.slice(0, id.indexOf(')')));
    }
    for (const body of this.functions.values()) {
      for (const [, address] of body.matchAll(/\(i32\.const (\d{4,})\)/g)) {
        const string = this.stringAt(Number(address));
        if (string !== undefined && !this.#strings.has(string)) this.#strings.set(string, Number(address));
      }
    }
    this.#readBuiltins();
  }

  /** The C string at `address`, if it looks like one. */
  stringAt(address: number): string | undefined {
    const string = this.data.toString('latin1', address, this.data.indexOf(0, address));
    return address < this.data.length && /^[ -~\n]+$/.test(string) ? string : undefined;
  }

  /** The string that a constant probably stands for. Flags and counts can point into the middle of one by chance. */
  likelyString(constant: number): string | undefined {
    const before = String.fromCharCode(this.data[constant - 1] ?? 0);
    const string = this.stringAt(constant) ?? '';
    return string.length > 1 && (before === '\0' || (before === ' ' && constant % 64 !== 0)) ? string : undefined;
  }

  /** The address by which the code refers to a string. */
  addressOf(string: string): number | undefined {
    return this.#strings.get(string);
  }

  /** The atoms that every runtime starts with, by number. Their names are one run of C strings. */
  get atoms(): string[] {
    const start = this.data.indexOf('null\0false\0true\0');
    const last = this.data.indexOf('Symbol.asyncIterator\0', start, 'latin1');
    return ['', ...this.data.toString('latin1', start, this.data.indexOf(0, last)).split('\0')];
  }

  #entryAt(address: number): Builtin[] | undefined {
    const { data } = this;
    const name = this.stringAt(data.readUInt32LE(address));
    const kind = data.readUInt8(address + Entry.kind);
    if (name === undefined || data.readUInt8(address + Entry.flags) > 7 || kind > EntryKind.last) return undefined;
    const pointer = (prefix: string, offset: number): Builtin[] => {
      const id = this.table[data.readUInt32LE(address + offset)];
      const magic = data.readInt16LE(address + Entry.magic);
      return id ? [{ name: prefix + name, function: id, address: address + offset, magic }] : [];
    };
    if (kind === EntryKind.function) return pointer('', Entry.second);
    return kind > EntryKind.accessorWithMagic
      ? []
      : [...pointer('get ', Entry.first), ...pointer('set ', Entry.second)];
  }

  #readBuiltins(): void {
    let table: Builtin[] = [];
    for (let address = 0; address + ENTRY_SIZE < this.data.length; address += ENTRY_SIZE) {
      const entry = this.#entryAt(address);
      if (entry !== undefined) table.push(...entry);
      else if (table.length > 0) {
        this.builtins.push(table);
        table = [];
      }
    }
  }
}

function unescapeData(text: string): string {
  const named: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
  return text.replace(/\\([0-9a-f]{2}|.)/g, (_, code: string) =>
    code.length === 2 ? String.fromCharCode(Number.parseInt(code, 16)) : (named[code] ?? code),
  );
}

/** Replaces `(i32.const "text")` with the address of that C string, and `(i32.const atom:name)` with that atom. */
export function resolveConstants(text: string, stock: Stock, addressOf: (string: string) => number): string {
  return text
    .replace(/(?<=\(i32\.const )"(?:[^"\\]|\\.)*"/g, (literal) => `${addressOf(JSON.parse(literal))}`)
    .replace(/(?<=\(i32\.const )atom:([^\s)]+)/g, (_, name: string) => {
      if (!stock.atoms.includes(name)) throw new Error(`${name} is not a predefined atom`);
      return `${stock.atoms.indexOf(name)}`;
    });
}

/** A pattern in the form that bodies have. */
export const resolvePattern = (pattern: string, stock: Stock): string =>
  normalise(
    resolveConstants(pattern, stock, (string) => {
      const address = stock.addressOf(string);
      if (address === undefined) throw new Error(`No function uses the string ${JSON.stringify(string)}`);
      return address;
    }),
  );
