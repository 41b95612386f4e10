import { ByteWriter } from './bytes.ts';
import { Code, type Local } from './code.ts';
import {
  type Expression,
  emptyModule,
  type GlobalType,
  type ImportType,
  type Kind,
  signatureOf,
  type ValueType,
} from './module.ts';
import { writeModule } from './write.ts';

type Types = readonly ValueType[];
type Locals<P extends Types> = { -readonly [I in keyof P]: Local };

const FUNCTION_NAMES = 1;

/** Puts a module together and hands out its indices. Imports of a kind come before definitions of that kind. */
export class ModuleBuilder {
  /** For the parts that need no index, such as segments. */
  readonly module = emptyModule();
  readonly #types = new Map<string, number>();
  readonly #imported: Record<Kind, number> = { function: 0, table: 0, memory: 0, global: 0, tag: 0 };
  readonly #names: [index: number, name: string][] = [];

  /** The index of a function type, for `call_indirect` or a block. */
  type(params: Types, results: Types): number {
    const signature = signatureOf({ params, results });
    const index = this.#types.get(signature) ?? this.module.types.push({ params, results }) - 1;
    this.#types.set(signature, index);
    return index;
  }

  import(module: string, name: string, type: ImportType): number {
    const { functions, tables, memories, globals, tags } = this.module;
    const defined = { function: functions, table: tables, memory: memories, global: globals, tag: tags }[type.kind];
    if (defined.length > 0) throw new Error(`${name} is imported after a ${type.kind} was defined`);
    this.module.imports.push({ module, name, ...type });
    return this.#imported[type.kind]++;
  }

  importFunction(module: string, name: string, params: Types, results: Types): number {
    return this.import(module, name, { kind: 'function', type: this.type(params, results) });
  }

  importMemory(module: string, name: string): number {
    return this.import(module, name, { kind: 'memory', type: { minimum: 0 } });
  }

  importTable(module: string, name: string): number {
    return this.import(module, name, { kind: 'table', type: { element: 'funcref', minimum: 0 } });
  }

  importGlobal(module: string, name: string, value: ValueType, mutable: boolean): number {
    return this.import(module, name, { kind: 'global', type: { value, mutable } });
  }

  global(type: GlobalType, initial: Expression): number {
    return this.#imported.global + this.module.globals.push({ type, initial }) - 1;
  }

  /** Gives a function its index, so that it can be called before `define` gives it a body. Profilers show the `name`. */
  declare(params: Types, results: Types, name?: string): number {
    const index = this.#imported.function + this.module.functions.push(this.type(params, results)) - 1;
    if (name !== undefined) this.#names.push([index, name]);
    return index;
  }

  define(index: number, code: Code): void {
    this.module.bodies[index - this.#imported.function] = code.finish();
  }

  /** Declares and defines a function. */
  function<const P extends Types>(
    params: P,
    results: Types,
    write: (code: Code, ...params: Locals<P>) => void,
    name?: string,
  ): number {
    const index = this.declare(params, results, name);
    const code = new Code(params.length);
    write(code, ...(code.params as Locals<P>));
    this.define(index, code);
    return index;
  }

  export(name: string, index: number, kind: Kind = 'function'): void {
    this.module.exports.push({ name, kind, index });
  }

  finish(): Uint8Array<ArrayBuffer> {
    if (this.#names.length === 0) return writeModule(this.module);
    const names = new ByteWriter();
    names.list(this.#names, ([index, name]) => names.u32(index).name(name));
    const bytes = new ByteWriter().byte(FUNCTION_NAMES).sized(names.view()).view();
    return writeModule({ ...this.module, custom: [...this.module.custom, { name: 'name', bytes }] });
  }
}
