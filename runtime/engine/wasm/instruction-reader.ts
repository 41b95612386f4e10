import { ByteReader } from './bytes.ts';
import { Catch, INSTRUCTIONS, type Instruction, Prefix } from './instructions.ts';
import { type BlockType, NO_RESULT, type ReferenceType, VALUE_TYPES, type ValueType } from './module.ts';

const PAGES = { single: 0, [Prefix.misc]: 1, [Prefix.simd]: 2 };
const BY_OPCODE = new Array<Instruction | undefined>(3 << 8).fill(undefined);
for (const instruction of Object.values(INSTRUCTIONS)) {
  const page = PAGES[(instruction.opcode >> 8) as typeof Prefix.misc] ?? PAGES.single;
  BY_OPCODE[(page << 8) | (instruction.opcode & 0xff)] = instruction;
}
const TYPES_BY_CODE = new Map<number, ValueType>(
  Object.entries(VALUE_TYPES).map(([type, code]) => [code, type as ValueType]),
);

const TYPED_REFERENCES = 'typed function references';
export const GARBAGE_COLLECTION = 'garbage collection';
export const THREADS = 'threads';
export const MULTIPLE_MEMORIES = 'multiple memories';
const LATER_OPCODES: Record<number, string> = {
  20: TYPED_REFERENCES,
  21: TYPED_REFERENCES,
  211: GARBAGE_COLLECTION,
  212: TYPED_REFERENCES,
  213: TYPED_REFERENCES,
  214: TYPED_REFERENCES,
  [Prefix.gc]: GARBAGE_COLLECTION,
  [Prefix.atomic]: THREADS,
};
const RELAXED_SIMD = { first: 0x100, last: 0x113 };
const LaterType = { nullable: 0x63, nonNull: 0x64, firstHeap: 0x6a, lastHeap: 0x74 };
const NAMES_A_MEMORY = 0x40;
const VECTOR_BYTES = 16;
const MAX_LOCALS = 50_000;
const MAX_LABELS = 65_520;

export interface CatchEntry {
  kind: (typeof Catch)[keyof typeof Catch];
  tag: number | undefined;
  label: number;
}

/** Steps through a function's body. It checks how instructions are encoded, and leaves their types to the host. */
export class InstructionReader extends ByteReader {
  /** Where the last instruction began. It ends at `position`. */
  start = 0;
  /** Its index, label (the default of `br_table`), lane, `i32`, or the offset of its access. */
  first = 0;
  /** Its second index, or the lane of its access. */
  second = 0;
  /** The type of its block, its `select` or its null. */
  type: BlockType;
  labels: number[] = [];
  catches: CatchEntry[] = [];

  valueType(): ValueType {
    const code = this.byte();
    const type = TYPES_BY_CODE.get(code);
    if (type !== undefined) return type;
    if (code === LaterType.nullable || code === LaterType.nonNull) this.refuse(TYPED_REFERENCES);
    if (code >= LaterType.firstHeap && code <= LaterType.lastHeap) this.refuse(GARBAGE_COLLECTION);
    return this.fail(`invalid value type 0x${code.toString(16)}`);
  }

  referenceType(): ReferenceType {
    const type = this.valueType();
    return type.endsWith('ref') ? (type as ReferenceType) : this.fail(`${type} is not a reference type`);
  }

  /** The declarations that begin a body. */
  locals(): [count: number, type: ValueType][] {
    let total = 0;
    return this.list('locals', MAX_LOCALS, () => {
      const count = this.u32();
      total += count;
      if (total > MAX_LOCALS) this.fail(`${total} locals exceed the limit of ${MAX_LOCALS}`);
      return [count, this.valueType()];
    });
  }

  next(): Instruction {
    this.start = this.position;
    const lead = this.byte();
    const instruction = BY_OPCODE[lead] ?? this.#prefixed(lead);
    switch (instruction.immediate) {
      case 'none':
        break;
      case 'index':
      case 'label':
        this.first = this.u32();
        break;
      case 'i32':
        this.first = this.s32();
        break;
      case 'memory':
        this.#access(instruction);
        break;
      case 'block':
        this.#blockType();
        break;
      default:
        this.#rareImmediate(instruction);
    }
    return instruction;
  }

  #rareImmediate(instruction: Instruction): void {
    switch (instruction.immediate) {
      case 'i64':
        this.skipS64();
        break;
      case 'indices':
        this.first = this.u32();
        this.second = this.u32();
        break;
      case 'labels':
        this.labels = this.list('branch targets', MAX_LABELS, () => this.u32());
        this.first = this.u32();
        break;
      case 'catches':
        this.#blockType();
        this.catches = this.list('catch clauses', MAX_LABELS, () => this.#catch());
        break;
      case 'types':
        if (this.u32() !== 1) this.fail('select takes one type');
        this.type = this.valueType();
        break;
      case 'reference':
        if (this.#isIndexNext()) this.refuse(TYPED_REFERENCES);
        this.type = this.referenceType();
        break;
      case 'memoryLane':
        this.#access(instruction);
        this.second = this.#lane(VECTOR_BYTES / instruction.width);
        break;
      case 'lane':
        this.first = this.#lane(Number.parseInt(instruction.name.replace(/^.\d+x/, ''), 10));
        break;
      case 'v128':
        if (instruction === INSTRUCTIONS.v128_const) this.skip(VECTOR_BYTES);
        else for (let index = 0; index < VECTOR_BYTES; index++) this.#lane(VECTOR_BYTES * 2);
        break;
      default:
        this.skip(instruction.immediate === 'f32' ? 4 : 8);
    }
  }

  #prefixed(lead: number): Instruction {
    const feature = LATER_OPCODES[lead];
    if (feature !== undefined) this.refuse(feature);
    if (lead !== Prefix.misc && lead !== Prefix.simd) this.fail(`invalid opcode 0x${lead.toString(16)}`);
    const number = this.u32();
    if (lead === Prefix.simd && number >= RELAXED_SIMD.first && number <= RELAXED_SIMD.last)
      this.refuse('relaxed SIMD');
    const instruction = number <= 0xff ? BY_OPCODE[(PAGES[lead] << 8) | number] : undefined;
    return instruction ?? this.fail(`invalid opcode 0x${lead.toString(16)} 0x${number.toString(16)}`);
  }

  #lane(count: number): number {
    const lane = this.byte();
    return lane < count ? lane : this.fail('invalid lane index');
  }

  #access({ width }: Instruction): void {
    const alignment = this.u32();
    if (alignment & NAMES_A_MEMORY) this.refuse(MULTIPLE_MEMORIES);
    if (alignment > 31 - Math.clz32(width)) this.fail('invalid alignment');
    this.first = this.u32();
  }

  /** A type's code is a negative number of one byte, and an index is not negative. */
  #isIndexNext(): boolean {
    return ((this.source[this.position] ?? 0) & 0xc0) !== 0x40;
  }

  #blockType(): void {
    if (this.source[this.position] === NO_RESULT) {
      this.position++;
      this.type = undefined;
    } else if (this.#isIndexNext()) {
      this.type = this.s32();
      if (this.type < 0) this.fail('invalid block type');
    } else {
      this.type = this.valueType();
    }
  }

  #catch(): CatchEntry {
    const kind = this.byte() as CatchEntry['kind'];
    if (kind > Catch.allWithReference) this.fail('invalid catch clause');
    return { kind, tag: kind < Catch.all ? this.u32() : undefined, label: this.u32() };
  }
}
