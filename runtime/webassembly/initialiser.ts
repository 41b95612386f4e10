/** The function that makes a new instance's globals and segments, then calls its start function. */
import { ByteWriter } from '../engine/wasm/bytes.ts';
import { Code } from '../engine/wasm/code.ts';
import { InstructionReader } from '../engine/wasm/instruction-reader.ts';
import { INSTRUCTIONS } from '../engine/wasm/instructions.ts';
import type { ElementSegment, Expression, ValueType } from '../engine/wasm/module.ts';
import { Header, REFERENCE_BITS, Span } from './conventions.ts';
import { sameTypes } from './operands.ts';
import { fail, pick } from './plan.ts';
import { copy, range } from './spans.ts';
import { load, store, type Target } from './target.ts';

const INDEX_SIZE = 4;
const REFERENCE_SIZE = 1 << REFERENCE_BITS;

/** Checks a constant expression, which may read the first `globals` globals, and writes code for its value. */
function evaluate(target: Target, code: Code, source: Expression, expected: ValueType, globals: number): Code {
  const { plan } = target;
  const reader: InstructionReader = new InstructionReader(source);
  const stack: ValueType[] = [];
  for (let instruction = reader.next(); !reader.isAtEnd; instruction = reader.next()) {
    const { first } = reader;
    if (instruction.type !== undefined) {
      const { params, results } = instruction.type;
      if (!sameTypes(stack.splice(stack.length - params.length), params)) reader.fail('a constant has a wrong operand');
      code.out.bytes(source, reader.start, reader.position);
      stack.push(...results);
    } else if (instruction === INSTRUCTIONS.global_get) {
      const global = pick(plan.globals, first < globals ? first : -1, 'global');
      if (global.mutable) reader.fail('a constant reads a mutable global');
      load(target.context(code), global.value, global.offset);
      stack.push(global.value);
    } else if (instruction === INSTRUCTIONS.ref_func) {
      code.i32(plan.referenceTo(first)).call(target.reference());
      plan.declared.add(first);
      stack.push('funcref');
    } else {
      code.i64(0);
      stack.push(reader.type as ValueType);
    }
  }
  if (!sameTypes(stack, [expected])) reader.fail(`expected a constant of type ${expected}`);
  return code;
}

/** Takes the address of a segment's references, their count, and where the rewritten module's data has their low words. */
const expandFunctions = (target: Target): number =>
  target.shared('expand', ['i32', 'i32', 'i32'], [], (code, address, count, start) => {
    const item = (size: number) => code.get(address).get(count).i32(size).i32_mul().i32_add();
    code.get(address).get(start).get(count).i32(INDEX_SIZE).i32_mul().memory_init();
    code.loop((again) =>
      code.get(count).if(() => {
        code.get(count).i32(1).i32_sub().set(count);
        item(REFERENCE_SIZE);
        item(INDEX_SIZE).i32_load().call(target.reference()).i64_store().br(again);
      }),
    );
  });

/** Takes where data goes, its place in the module's bytes, and its length. */
const placeData = (target: Target): number =>
  target.shared('data', ['i32', 'i32', 'i32'], [], (code, to, from, count) => {
    const span = code.local('i32');
    range(target, target.memorySpan(code).set(span), span, to, count, 'memory');
    target.context(code).i32_load(Header.source).get(from).i32_add().get(count).memory_copy();
  });

function writeElements(target: Target, code: Code, segment: ElementSegment, offset: number, lows: ByteWriter): void {
  const { plan } = target;
  const { items, type } = segment;
  const first = offset + Span.size;
  target.segmentSpan(target.context(code), first).i32_store(offset + Span.address);
  target.context(code).i32(items.length);
  code.i32_store(offset + Span.count);
  if (typeof items[0] === 'number') {
    const indices = items as number[];
    target.segmentSpan(code, first).i32(indices.length).i32(lows.length).call(expandFunctions(target));
    lows.bytes(new Uint8Array(Uint32Array.from(indices, (index) => plan.referenceTo(index)).buffer));
    for (const index of indices) plan.declared.add(index);
    return;
  }
  (items as Expression[]).forEach((item, index) => {
    evaluate(target, target.context(code), item, type, plan.globals.length).i64_store(first + index * REFERENCE_SIZE);
  });
}

/** It takes the room. This runs before any body is rewritten, because it finds the functions that those may name. */
export function writeInitialiser(target: Target): Code {
  const { plan, builder } = target;
  const { elements, data, start } = plan.module;
  const code = new Code(1);
  const position = (source: Expression) => evaluate(target, code, source, 'i32', plan.globals.length);

  plan.globals.forEach(({ initial, value, offset }, index) => {
    if (initial !== undefined) store(evaluate(target, target.context(code), initial, value, index), value, offset);
  });

  // Every segment exists before any is copied: a failed instance's functions stay in the tables that it has reached.
  const lows = new ByteWriter();
  elements.forEach((segment, index) => {
    writeElements(target, code, segment, plan.elementOffsets[index] as number, lows);
    target.needForCompiler(code.out.length + lows.length);
  });
  builder.module.data.push({ mode: 'passive', bytes: lows.view() });
  builder.module.dataCount = 1;
  data.forEach(({ bytes }, index) => {
    const offset = plan.dataOffsets[index];
    if (offset === undefined) return;
    target.context(target.context(code)).i32_load(Header.source).i32(bytes.byteOffset).i32_add();
    target.context(code.i32_store(offset + Span.address)).i32(bytes.length);
    code.i32_store(offset + Span.count);
  });

  elements.forEach(({ mode, items, type }, index) => {
    if (mode === 'passive') return;
    const offset = plan.elementOffsets[index] as number;
    if (mode !== 'declared') {
      if (pick(plan.tables, mode.index, 'table').element !== type)
        fail(`a segment of ${type} does not match its table`);
      target.tableSpan(position(mode.offset).i32(0).i32(items.length), mode.index);
      target.segmentSpan(code, offset).call(copy(target, 'table'));
    }
    target.context(code).i32(0);
    code.i32_store(offset + Span.count);
  });
  for (const { mode, bytes } of data) {
    if (mode === 'passive') continue;
    pick([plan.memory], mode.index, 'memory');
    position(mode.offset).i32(bytes.byteOffset).i32(bytes.length).call(placeData(target));
  }
  if (start !== undefined) code.get(0).call(target.functionIndex(start));
  return code;
}
