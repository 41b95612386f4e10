/** Lays out a function's profile, in which the interpreter takes notes and compiled code keeps its caches. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import type { OpcodeName } from '../opcodes.ts';
import { buildGraph, type Graph } from './graph.ts';
import { Cache, LITERAL_FIELDS, MAX_TRACKED_VARIABLES, Note, Profile } from './records.ts';
import { type Instruction, readSource, type Source } from './source.ts';

/** Offsets from the start of a profile. The notes and the loops' kinds lie together, up to `entries`. */
export interface Layout {
  readonly loops: number;
  readonly entries: number;
  readonly size: number;
  /** By the place of an instruction. */
  readonly caches: ReadonlyMap<number, number>;
  /** For each object literal, the instructions that define its first fields, with which it can be made at once. */
  readonly literals: ReadonlyMap<number, readonly Instruction[]>;
}

const CACHED = new Set<OpcodeName>([
  'get_field',
  'get_field2',
  'get_length',
  'put_field',
  'define_field',
  'call_constructor',
  'object',
]);
const MAX_LITERAL_FIELDS = 48;
const MAX_LITERAL_INSTRUCTIONS = 1000;

export const trackedVariables = (source: Source): number => Math.min(source.variableCount, MAX_TRACKED_VARIABLES);

function fieldsOfLiteral({ instructions }: Source, { depths }: Graph, start: number): Instruction[] {
  const position = depths[(instructions[start] as Instruction).pc] as number;
  const fields: Instruction[] = [];
  const end = Math.min(instructions.length, start + MAX_LITERAL_INSTRUCTIONS);
  for (let index = start + 1; index < end && fields.length < MAX_LITERAL_FIELDS; index++) {
    const instruction = instructions[index] as Instruction;
    const { pc, name, operand, pops } = instruction;
    const lowest = (depths[pc] as number) - pops;
    if (lowest > position && name !== 'copy_data_properties') continue;
    if (name !== 'define_field' || lowest < position || operand < 0) break;
    if (fields.some((field) => field.operand === operand)) break;
    fields.push(instruction);
  }
  return fields;
}

function layOut(source: Source, graph: Graph): Layout {
  const align = (offset: number) => (offset + 7) & -8;
  const loops = Profile.size + source.codeLength * Note.size;
  const entries = align(loops + graph.loopCount * trackedVariables(source) * 2);
  let size = align(entries + source.codeLength);
  const caches = new Map<number, number>();
  const literals = new Map<number, Instruction[]>();
  for (const [index, { pc, name }] of source.instructions.entries()) {
    if (!CACHED.has(name) || graph.depths[pc] === -1) continue;
    caches.set(pc, size);
    size += Cache.size;
    if (name !== 'object') continue;
    const fields = fieldsOfLiteral(source, graph, index);
    literals.set(pc, fields);
    size += align((fields.length + 1) * 4);
  }
  return { loops, entries, size, caches, literals };
}

export interface Plan {
  readonly source: Source;
  readonly graph: Graph;
  readonly layout: Layout;
}

export function planOf(heap: Heap, bytecode: Pointer): Plan {
  const source = readSource(heap, bytecode);
  const graph = buildGraph(source);
  return { source, graph, layout: layOut(source, graph) };
}

export function writeProfile(heap: Heap, profile: Pointer, source: Source, graph: Graph, layout: Layout): void {
  heap.setWord(profile + Profile.bytecode, source.address);
  heap.setWord(profile + Profile.notes, profile + Profile.size);
  heap.setWord(profile + Profile.loops, profile + layout.loops);
  heap.setWord(profile + Profile.loopCount, graph.loopCount);
  heap.setWord(profile + Profile.entries, profile + layout.entries);
  for (const { pc, entry } of graph.blocks) heap.bytes[profile + layout.entries + pc] = entry;
  for (const [pc, fields] of layout.literals) {
    const list = [fields.length, ...fields.map(({ operand }) => operand)];
    const start = profile + (layout.caches.get(pc) as number) + LITERAL_FIELDS;
    for (const [index, word] of list.entries()) heap.setWord(start + index * 4, word);
  }
}

/** A copy of the notes. They are only ever guesses, which compiled code checks. */
export class Feedback {
  readonly bytes: Uint8Array;
  readonly #halves: Uint16Array;
  readonly #loops: number;
  readonly #rowSize: number;

  constructor(heap: Heap, profile: Pointer, source: Source, layout: Layout) {
    this.bytes = new Uint8Array(layout.entries - Profile.size);
    this.bytes.set(
      heap.bytes.subarray(profile + Profile.size, profile + layout.entries).subarray(0, this.bytes.length),
    );
    this.#halves = new Uint16Array(this.bytes.buffer);
    this.#loops = (layout.loops - Profile.size) / 2;
    this.#rowSize = trackedVariables(source);
  }

  top(pc: number): number {
    return this.bytes[pc * Note.size + Note.top] ?? 0;
  }

  second(pc: number): number {
    return this.bytes[pc * Note.size + Note.second] ?? 0;
  }

  flags(pc: number): number {
    return this.#halves[(pc * Note.size + Note.flags) / 2] ?? 0;
  }

  /** The hash of the first shape that a field's instruction met, or 0. */
  shape(pc: number): number {
    const at = (pc * Note.size + Note.shape) / 2;
    return (this.#halves[at] ?? 0) | ((this.#halves[at + 1] ?? 0) << 16);
  }

  /** Where a field's instruction first found its property among an object's own, or -1. */
  index(pc: number): number {
    return (this.#halves[(pc * Note.size + Note.index) / 2] ?? 0) - 1;
  }

  atLoop(entry: number, variable: number): number {
    return entry === 0 ? 0 : (this.#halves[this.#loops + (entry - 1) * this.#rowSize + variable] ?? 0);
  }
}

export const checksumOf = ({ bytes }: Feedback): number =>
  new Int32Array(bytes.buffer).reduce((sum, word) => (Math.imul(sum, 0x01000193) + word) | 0, 0);
