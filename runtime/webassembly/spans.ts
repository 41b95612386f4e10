/** The code that works on memories, tables and segments as wholes. */
import type { Code, Local } from '../engine/wasm/code.ts';
import { REFERENCE_BITS, Span } from './conventions.ts';
import type { Target } from './target.ts';

/** A segment is of the kind that it is for. */
type Kind = 'memory' | 'table';

const BYTES_PER_FUEL_BITS = 4;
/** The bulk instructions leave wasm for a C call, which costs more than moving this much in place. */
const SHORT_BYTES = 32;
const WORD = 8;
const NARROW_ACCESSES = [
  [4, 'i64_load32_u', 'i64_store32'],
  [2, 'i64_load16_u', 'i64_store16'],
  [1, 'i64_load8_u', 'i64_store8'],
] as const;
const ACCESSES = [[WORD * 2, 'i64_load', 'i64_store'], [WORD, 'i64_load', 'i64_store'], ...NARROW_ACCESSES] as const;

const toBytes = (code: Code, kind: Kind): Code => (kind === 'memory' ? code : code.i32(REFERENCE_BITS).i32_shl());

/** Pushes the address of `count` items from `start`, or traps if they are not all in the span. */
export function range(target: Target, code: Code, span: Local, start: Local, count: Local, kind: Kind): Code {
  code.get(start).i64_extend_i32_u().get(count).i64_extend_i32_u().i64_add();
  code.get(span).i64_load32_u(Span.count).i64_gt_u();
  code.if(() => (kind === 'memory' ? code.unreachable() : target.trap(code, kind)));
  return toBytes(code.get(span).i32_load(Span.address).get(start), kind).i32_add();
}

function burnForBytes(target: Target, code: Code, bytes: Local): void {
  target.burn(code, code.local('i32'), () => code.get(bytes).i32(BYTES_PER_FUEL_BITS).i32_shr_u());
  code.i32(0).i32_lt_s();
  code.if(() => target.refuel(code));
}

/** Returns having written a short run, as two pieces from its two ends. All is read before anything is written. */
function writeIfShort(code: Code, to: Local, count: Local, source: { address: Local } | { word: Local }): void {
  const words = code.local('i64', SHORT_BYTES / WORD);
  code.get(count).i32(SHORT_BYTES).i32_le_u();
  code.if(() => {
    for (const [size, load, store] of ACCESSES) {
      const offsets = size > WORD ? [0, WORD] : [0];
      const pieces = [false, true].flatMap((isLast) => offsets.map((offset) => ({ isLast, offset })));
      const place = (start: Local, isLast: boolean) =>
        isLast ? code.get(start).get(count).i32_add() : code.get(start);
      code.get(count).i32(size).i32_ge_u();
      code.if(() => {
        code.get(count).i32(size).i32_sub().set(count);
        for (const [index, { isLast, offset }] of pieces.entries())
          ('word' in source ? code.get(source.word) : place(source.address, isLast)[load](offset)).set(words + index);
        for (const [index, { isLast, offset }] of pieces.entries())
          place(to, isLast)
            .get(words + index)
            [store](offset);
        code.return();
      });
    }
    code.return();
  });
}

/** Takes the operands of a `copy` or an `init`, then the two spans. */
export const copy = (target: Target, kind: Kind): number =>
  target.shared(`copy ${kind}`, ['i32', 'i32', 'i32', 'i32', 'i32'], [], (code, to, from, count, toSpan, fromSpan) => {
    range(target, code, toSpan, to, count, kind).set(to);
    range(target, code, fromSpan, from, count, kind).set(from);
    toBytes(code.get(count), kind).set(count);
    writeIfShort(code, to, count, { address: from });
    code.get(to).get(from).get(count).memory_copy();
    burnForBytes(target, code, count);
  });

/** Takes the operands of a `fill`, then the span. */
export const fillMemory = (target: Target): number =>
  target.shared('fill memory', ['i32', 'i32', 'i32', 'i32'], [], (code, to, byte, count, span) => {
    const word = code.local('i64');
    range(target, code, span, to, count, 'memory').set(to);
    code.get(byte).i32(0xff).i32_and().i64_extend_i32_u().i64(0x0101010101010101n).i64_mul().set(word);
    writeIfShort(code, to, count, { word });
    code.get(to).get(byte).get(count).memory_fill();
    burnForBytes(target, code, count);
  });

export const fillTable = (target: Target): number =>
  target.shared('fill table', ['i32', 'i64', 'i32', 'i32'], [], (code, start, value, count, span) => {
    range(target, code, span, start, count, 'table').set(start);
    toBytes(code.get(count), 'table').set(count);
    burnForBytes(target, code, count);
    code.loop((again) =>
      code.get(count).if(() => {
        code.get(count).i32(WORD).i32_sub().tee(count);
        code.get(start).i32_add().get(value).i64_store().br(again);
      }),
    );
  });

/** Turns the index on the stack into the address of that entry of a table. */
export function tableEntry(target: Target, code: Code, table: number, index: Local, span: Local): Code {
  target.tableSpan(code.tee(index), table).tee(span).i32_load(Span.count).i32_ge_u();
  target.trapIf(code, 'table');
  return toBytes(code.get(span).i32_load(Span.address).get(index), 'table').i32_add();
}
