/** Passes over places where no match can begin, sixteen bytes at a time. */
import type { Code } from '../wasm/code.ts';
import { pointsOf } from './characters.ts';
import type { Cursor } from './cursor.ts';
import type { Plan, Step } from './plan.ts';

const VECTOR_BYTES = 16;
const MAX_RANGES = 6;

/** The steps that every attempt starts with, other than those that only store. */
export function firstSteps({ steps, jumpedTo, resumedAt }: Plan): Step[] {
  const end = steps.findIndex((step) =>
    step.kind === 'place'
      ? jumpedTo.has(step.place) || resumedAt.has(step.place)
      : !/store|keep|assert/.test(step.kind),
  );
  return steps.slice(0, end + 1).filter(({ kind }) => !/place|store|keep/.test(kind));
}

/** Moves the position to the first candidate, or to near the end. It leaves the character unread. */
export function scanAhead(code: Code, { width, position, end }: Cursor, plan: Plan): void {
  const lanes = width === 1 ? 'i8x16' : 'i16x8';
  const limit = 1 << (8 * width);
  const first = firstSteps(plan).at(-1);
  const prefix = first?.kind === 'literal' ? first.units : [];
  const points = pointsOf(plan.start).map((point) => Math.max(0, Math.min(point, limit)));
  if (prefix.length === 0 && points.length > 2 * MAX_RANGES) return;
  const reach = Math.max(0, prefix.length - 1) * width;
  const [units, found] = [code.local('v128'), code.local('i32')];
  const splat = (value: number) => code.i32(value)[`${lanes}_splat`]();

  function markPrefix(): void {
    code.get(position).v128_load();
    splat(prefix[0] as number)[`${lanes}_eq`]();
    code.get(position).v128_load(reach);
    splat(prefix.at(-1) as number)[`${lanes}_eq`]();
    code.v128_and();
  }

  function markRanges(): void {
    code.get(position).v128_load().set(units);
    splat(0);
    for (let index = 0; index < points.length; index += 2) {
      const [from, to] = [points[index] as number, points[index + 1] as number];
      if (from === to) continue;
      code.get(units);
      if (to === from + 1) splat(from)[`${lanes}_eq`]();
      else {
        splat(from)[`${lanes}_sub`]();
        splat(to - from - 1)[`${lanes}_le_u`]();
      }
      code.v128_or();
    }
  }

  code.block((done) =>
    code.loop((again) => {
      code.get(end).get(position).i32_sub();
      code.i32(VECTOR_BYTES + reach).i32_lt_s();
      code.br_if(done);
      if (prefix.length > 0) markPrefix();
      else markRanges();
      code.i8x16_bitmask().tee(found);
      code.if(() => code.get(position).get(found).i32_ctz().i32_add().set(position).br(done));
      code.get(position).i32(VECTOR_BYTES).i32_add().set(position).br(again);
    }),
  );
}
