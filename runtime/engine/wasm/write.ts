import { ByteWriter } from './bytes.ts';
import {
  CUSTOM_SECTION,
  type ElementSegment,
  FUNCTION_TYPE,
  type GlobalType,
  HEADER,
  type Import,
  KINDS,
  type Limits,
  type Module,
  SECTIONS,
  type TableType,
  VALUE_TYPES,
  type ValueType,
} from './module.ts';

const writeTypes = (out: ByteWriter, types: readonly ValueType[]) =>
  out.list(types, (type) => out.byte(VALUE_TYPES[type]));

const writeLimits = (out: ByteWriter, { minimum, maximum }: Limits) =>
  maximum === undefined ? out.byte(0).u32(minimum) : out.byte(1).u32(minimum).u32(maximum);

const writeTable = (out: ByteWriter, table: TableType) => writeLimits(out.byte(VALUE_TYPES[table.element]), table);

const writeGlobal = (out: ByteWriter, { value, mutable }: GlobalType) =>
  out.byte(VALUE_TYPES[value]).byte(mutable ? 1 : 0);

const writeTag = (out: ByteWriter, type: number) => out.byte(0).u32(type);

function writeImport(out: ByteWriter, entry: Import): void {
  out.name(entry.module).name(entry.name).byte(KINDS.indexOf(entry.kind));
  if (entry.kind === 'table') writeTable(out, entry.type);
  else if (entry.kind === 'memory') writeLimits(out, entry.type);
  else if (entry.kind === 'global') writeGlobal(out, entry.type);
  else if (entry.kind === 'tag') writeTag(out, entry.type);
  else out.u32(entry.type);
}

function writeElements(out: ByteWriter, { mode, type, items }: ElementSegment): void {
  const hasExpressions = type !== 'funcref' || typeof items[0] === 'object';
  out.byte((mode === 'passive' ? 1 : mode === 'declared' ? 3 : 2) | (hasExpressions ? 4 : 0));
  if (typeof mode === 'object') out.u32(mode.index).bytes(mode.offset);
  out.byte(hasExpressions ? VALUE_TYPES[type] : 0);
  out.list<number | Uint8Array>(items, (item) => (typeof item === 'number' ? out.u32(item) : out.bytes(item)));
}

type Item<T> = T extends (infer I)[] ? I : NonNullable<T>;
type ItemWriters = { [S in keyof typeof SECTIONS]: (out: ByteWriter, item: Item<Module[S]>) => void };

const writeIndex = (out: ByteWriter, index: number) => out.u32(index);

const ITEMS: ItemWriters = {
  types: (out, { params, results }) => writeTypes(writeTypes(out.byte(FUNCTION_TYPE), params), results),
  imports: writeImport,
  functions: writeIndex,
  tables: writeTable,
  memories: writeLimits,
  tags: writeTag,
  globals: (out, { type, initial }) => writeGlobal(out, type).bytes(initial),
  exports: (out, { name, kind, index }) => out.name(name).byte(KINDS.indexOf(kind)).u32(index),
  start: writeIndex,
  elements: writeElements,
  dataCount: writeIndex,
  bodies: (out, body) => out.sized(body),
  data: (out, { mode, bytes }) =>
    (mode === 'passive' ? out.byte(1) : out.byte(2).u32(mode.index).bytes(mode.offset)).sized(bytes),
};

export function writeModule(module: Module): Uint8Array<ArrayBuffer> {
  const capacity = module.bodies.reduce((sum, body) => sum + body.length + 8, 1024);
  const out = new ByteWriter(capacity).bytes(HEADER);
  const section = new ByteWriter(capacity);
  for (const name of Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]) {
    const content = module[name];
    const write = (item: unknown) => ITEMS[name](section, item as never);
    section.length = 0;
    if (typeof content === 'number') write(content);
    else if (content?.length) section.list<unknown>(content, write);
    if (section.length > 0) out.byte(SECTIONS[name]).sized(section.view());
  }
  for (const { name, bytes } of module.custom) {
    section.length = 0;
    out.byte(CUSTOM_SECTION).sized(section.name(name).bytes(bytes).view());
  }
  return out.view();
}
