/** Reads a module's sections, strictly. Bodies and segments stay views of the input, and indices are not checked. */
import { GARBAGE_COLLECTION, InstructionReader, THREADS } from './instruction-reader.ts';
import { INSTRUCTIONS, type Instruction } from './instructions.ts';
import {
  CUSTOM_SECTION,
  type DataSegment,
  type ElementSegment,
  type Expression,
  emptyModule,
  FUNCTION_TYPE,
  type FunctionType,
  type GlobalType,
  HEADER,
  type Import,
  KINDS,
  type Kind,
  type Limits,
  type Module,
  SECTIONS,
  type TableType,
} from './module.ts';

type Section = keyof typeof SECTIONS;

/** The limits of the JavaScript API. */
const MAX_ITEMS = 1_000_000;
const MAX_SEGMENTS = 100_000;
const MAX_PARAMS = 1000;
export const MAX_TABLE_SIZE = 10_000_000;

const ORDER = Object.keys(SECTIONS) as Section[];
const COMPOSITE_TYPES = [0x4e, 0x4f, 0x50, 0x5e, 0x5f];
const TABLE_WITH_INITIALISER = 0x40;
const LimitFlag = { hasMaximum: 1, shared: 2, wide: 4 };
const ElementFlag = { inactive: 1, explicit: 2, expressions: 4 };
const CONSTANT = /^(end|global_get|ref_(null|func)|\w+_const|i(32|64)_(add|sub|mul))$/;
const CONSTANTS = new Set<Instruction>(Object.values(INSTRUCTIONS).filter(({ name }) => CONSTANT.test(name)));

class SectionReader extends InstructionReader {
  index = (): number => this.u32();

  functionType = (): FunctionType => {
    const form = this.byte();
    if (COMPOSITE_TYPES.includes(form)) this.refuse(GARBAGE_COLLECTION);
    if (form !== FUNCTION_TYPE) this.fail('invalid type');
    const params = this.list('parameters', MAX_PARAMS, () => this.valueType());
    return { params, results: this.list('results', MAX_PARAMS, () => this.valueType()) };
  };

  limits = (): Limits => {
    const flags = this.byte();
    if (flags > 7) this.fail('invalid limits');
    if (flags & LimitFlag.wide) this.refuse('memory64');
    if (flags & LimitFlag.shared) this.refuse(THREADS);
    return { minimum: this.u32(), maximum: flags & LimitFlag.hasMaximum ? this.u32() : undefined };
  };

  table = (): TableType => {
    if (this.source[this.position] === TABLE_WITH_INITIALISER) this.refuse('typed function references');
    return { element: this.referenceType(), ...this.limits() };
  };

  tag = (): number => (this.byte() === 0 ? this.u32() : this.fail('invalid tag'));

  globalType(): GlobalType {
    const value = this.valueType();
    const mutability = this.byte();
    return mutability > 1 ? this.fail('invalid mutability') : { value, mutable: mutability === 1 };
  }

  kind(): Kind {
    return KINDS[this.byte()] ?? this.fail('invalid kind of import or export');
  }

  import = (): Import => {
    const names = { module: this.name(), name: this.name() };
    const kind = this.kind();
    if (kind === 'table') return { ...names, kind, type: this.table() };
    if (kind === 'memory') return { ...names, kind, type: this.limits() };
    if (kind === 'global') return { ...names, kind, type: this.globalType() };
    return { ...names, kind, type: kind === 'tag' ? this.tag() : this.u32() };
  };

  expression = (): Expression => {
    const start = this.position;
    for (;;) {
      const instruction = this.next();
      if (!CONSTANTS.has(instruction)) this.fail(`${instruction.name} is not constant`);
      if (instruction === INSTRUCTIONS.end) return this.source.subarray(start, this.position);
    }
  };

  elements = (): ElementSegment => {
    const flags = this.u32();
    if (flags > 7) this.fail('invalid element segment');
    const isExplicit = (flags & ElementFlag.explicit) !== 0;
    let mode: ElementSegment['mode'] = isExplicit ? 'declared' : 'passive';
    if ((flags & ElementFlag.inactive) === 0) mode = { index: isExplicit ? this.u32() : 0, offset: this.expression() };
    const namesType = (flags & (ElementFlag.inactive | ElementFlag.explicit)) !== 0;
    if (flags & ElementFlag.expressions) {
      const type = namesType ? this.referenceType() : 'funcref';
      return { mode, type, items: this.list('elements', MAX_TABLE_SIZE, this.expression) };
    }
    if (namesType && this.byte() !== 0) this.fail('invalid kind of element');
    return { mode, type: 'funcref', items: this.list('elements', MAX_TABLE_SIZE, this.index) };
  };

  data = (): DataSegment => {
    const flags = this.u32();
    if (flags > 2) this.fail('invalid data segment');
    const mode = flags === 1 ? 'passive' : { index: flags === 2 ? this.u32() : 0, offset: this.expression() };
    return { mode, bytes: this.sized() };
  };
}

const CONTENTS: { [S in Section]: (reader: SectionReader, module: Module) => Module[S] } = {
  types: (reader) => reader.list('types', MAX_ITEMS, reader.functionType),
  imports: (reader) => reader.list('imports', MAX_SEGMENTS, reader.import),
  functions: (reader) => reader.list('functions', MAX_ITEMS, reader.index),
  tables: (reader) => reader.list('tables', MAX_SEGMENTS, reader.table),
  memories: (reader) => reader.list('memories', MAX_SEGMENTS, reader.limits),
  tags: (reader) => reader.list('tags', MAX_ITEMS, reader.tag),
  globals: (reader) =>
    reader.list('globals', MAX_ITEMS, () => ({ type: reader.globalType(), initial: reader.expression() })),
  exports: (reader) =>
    reader.list('exports', MAX_SEGMENTS, () => ({ name: reader.name(), kind: reader.kind(), index: reader.u32() })),
  start: (reader) => reader.u32(),
  elements: (reader) => reader.list('element segments', MAX_SEGMENTS, reader.elements),
  dataCount: (reader) => reader.u32(),
  bodies: (reader, { functions }) => reader.list('bodies', functions.length, () => reader.sized()),
  data: (reader) => reader.list('data segments', MAX_SEGMENTS, reader.data),
};

/** `beforeSection` may throw, to refuse the work. */
export function readModule(bytes: Uint8Array, beforeSection?: (name: Section, length: number) => void): Module {
  const reader: InstructionReader = new InstructionReader(bytes);
  if (!HEADER.every((byte, index) => bytes[index] === byte)) reader.fail('expected the header 00 61 73 6d 01 00 00 00');
  reader.skip(HEADER.length);
  const module = emptyModule();
  let earliest = 0;
  while (!reader.isAtEnd) {
    const id = reader.byte();
    if (id === CUSTOM_SECTION) {
      if (module.custom.length === MAX_SEGMENTS) reader.fail(`custom sections exceed the limit of ${MAX_SEGMENTS}`);
      const section = new InstructionReader(reader.sized());
      module.custom.push({ name: section.name(), bytes: section.source.subarray(section.position) });
      continue;
    }
    const name = ORDER.find((name) => SECTIONS[name] === id) ?? reader.fail(`unknown section ${id}`);
    if (ORDER.indexOf(name) < earliest) reader.fail(`section ${id} is out of order`);
    earliest = ORDER.indexOf(name) + 1;
    const section = new SectionReader(reader.sized());
    beforeSection?.(name, section.source.length);
    Object.assign(module, { [name]: CONTENTS[name](section, module) });
    if (!section.isAtEnd) section.fail(`section ${id} is longer than its contents`);
  }
  if (module.functions.length !== module.bodies.length) reader.fail('functions and bodies differ in number');
  if ((module.dataCount ?? module.data.length) !== module.data.length)
    reader.fail('the count of data segments is wrong');
  return module;
}
