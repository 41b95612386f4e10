/** A module's index spaces, checked, and the place of each thing in an instance's context. */
import { InstructionReader, MULTIPLE_MEMORIES } from '../engine/wasm/instruction-reader.ts';
import type {
  Expression,
  FunctionType,
  GlobalType,
  Import,
  Kind,
  Limits,
  Module,
  TableType,
} from '../engine/wasm/module.ts';
import { MAX_TABLE_SIZE } from '../engine/wasm/read.ts';
import { Header, INDEX_BITS, MAX_PAGES, REFERENCE_BITS, Service, Span, shapeOf, VALUE_ROOM } from './conventions.ts';

export interface Signature extends FunctionType {
  index: number;
  shape: number;
}

export interface PlacedGlobal extends GlobalType {
  /** Of its value, or of its value's address if it is imported and mutable. */
  offset: number;
  /** Absent if it is imported. */
  initial: Expression | undefined;
}

export interface PlacedTable extends TableType {
  /** Of its span's address. */
  offset: number;
}

export function fail(reason: string): never {
  throw new WebAssembly.CompileError(reason);
}

export const pick = <T>(items: readonly T[], index: number, what: string): T =>
  items[index] ?? fail(`invalid ${what} index: ${index}`);

function checkLimits({ minimum, maximum = minimum }: Limits, most: number, mostInTheEnd: number, what: string): void {
  if (minimum > most || maximum > mostInTheEnd) fail(`the size of a ${what} exceeds the limit of ${most}`);
  if (maximum < minimum) fail(`the maximum size of a ${what} is less than its initial size`);
}

export class Plan {
  readonly module: Module;
  readonly types: Signature[];
  readonly functions: Signature[];
  readonly importedFunctions: number;
  readonly tables: PlacedTable[];
  readonly memory: Limits | undefined;
  readonly globals: PlacedGlobal[];
  readonly tags: Signature[];
  /** The functions that `ref.func` may name in a body. */
  readonly declared = new Set<number>();
  /** Of the references to the imported functions. */
  readonly importsOffset: number;
  /** Of each segment's span. An element segment's references follow its span. */
  readonly elementOffsets: number[];
  readonly dataOffsets: (number | undefined)[];
  contextSize: number = Header.size;
  /** Stands for every active data segment, since those are dropped before any code runs. */
  readonly emptySpanOffset = this.#place(Span.size);

  constructor(module: Module) {
    const imported = <K extends Kind>(kind: K) =>
      module.imports.filter((entry) => entry.kind === kind).map(({ type }) => type) as (Import & { kind: K })['type'][];
    const signatures = (indices: number[]) => indices.map((index) => pick(this.types, index, 'type'));
    this.module = module;
    this.types = module.types.map((type, index) => ({ ...type, index, shape: shapeOf(type) }));
    this.functions = signatures([...imported('function'), ...module.functions]);
    this.importedFunctions = this.functions.length - module.functions.length;
    this.importsOffset = this.#place(this.importedFunctions << REFERENCE_BITS);
    this.tags = signatures([...imported('tag'), ...module.tags]);
    this.tables = [...imported('table'), ...module.tables].map((type) => ({ ...type, offset: this.#place(8) }));
    this.globals = [...imported('global').map((type) => ({ type, initial: undefined })), ...module.globals].map(
      ({ type, initial }) => ({ ...type, initial, offset: this.#place(type.value === 'v128' ? VALUE_ROOM : 8) }),
    );
    this.elementOffsets = module.elements.map(({ items }) => this.#place(Span.size + (items.length << REFERENCE_BITS)));
    this.dataOffsets = module.data.map(({ mode }) => (mode === 'passive' ? this.#place(Span.size) : undefined));
    const memories = [...imported('memory'), ...module.memories];
    if (memories.length > 1) new InstructionReader(new Uint8Array()).refuse(MULTIPLE_MEMORIES);
    this.memory = memories[0];
    this.#check();
  }

  /** The callback that throws a tag. The next one matches it. */
  tagCallback(tag: number): number {
    return Service.count + tag * 2;
  }

  importCallback(index: number): number {
    return this.tagCallback(this.tags.length) + index;
  }

  /** The low word of a reference to a function of this instance. */
  referenceTo(index: number): number {
    return ((pick(this.functions, index, 'function').shape << INDEX_BITS) | index) >>> 0;
  }

  #place(size: number): number {
    this.contextSize += size;
    return this.contextSize - size;
  }

  #check(): void {
    const { module, memory } = this;
    if (this.functions.length > 2 ** INDEX_BITS) fail(`functions exceed the limit of ${2 ** INDEX_BITS}`);
    if (memory !== undefined) checkLimits(memory, MAX_PAGES, MAX_PAGES, 'memory');
    for (const table of this.tables) checkLimits(table, MAX_TABLE_SIZE, Infinity, 'table');
    if (this.tags.some(({ results }) => results.length > 0)) fail('a tag has results');
    if (module.start !== undefined) {
      const { params, results } = pick(this.functions, module.start, 'function');
      if (params.length + results.length > 0) fail('the start function has parameters or results');
    }
    const spaces: Record<Kind, unknown[]> = {
      function: this.functions,
      table: this.tables,
      memory: [memory],
      global: this.globals,
      tag: this.tags,
    };
    const names = new Set<string>();
    for (const { name, kind, index } of module.exports) {
      pick(spaces[kind], index, kind);
      if (names.has(name)) fail(`duplicate export name '${name}'`);
      names.add(name);
      if (kind === 'function') this.declared.add(index);
    }
  }
}
