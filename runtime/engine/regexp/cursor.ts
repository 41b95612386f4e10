/** The code with which a matcher moves through its text and tests characters. */
import type { ModuleBuilder } from '../wasm/builder.ts';
import type { Code, Local } from '../wasm/code.ts';
import {
  BEYOND,
  type CharacterSet,
  contains,
  END,
  FOLDED_WORD,
  LINE_ENDS,
  type Points,
  pointsOf,
  type Summary,
  WORD,
} from './characters.ts';
import type { OpName } from './format.ts';

const MAX_INLINE_POINTS = 4;

/** Drops empty ranges and gaps, and what a text cannot hold: the answer at `limit - 1` stands for all above. */
function tidy(points: Points, limit: number): number[] {
  const kept: number[] = [];
  for (const point of points) {
    if (point >= limit) break;
    if (kept.at(-1) === point) kept.pop();
    else kept.push(point);
  }
  return kept;
}

/** Leaves whether `local` is among tidy points, by halving them. */
function search(code: Code, local: Local, points: Points, from = 0, to = points.length): void {
  const middle = (from + to) >> 1;
  if (from === to) code.i32(from % 2);
  else if (to === from + 1)
    code
      .get(local)
      .i32(points[from] as number)
      [from % 2 === 0 ? 'i32_ge_s' : 'i32_lt_s']();
  else {
    code.get(local).i32(points[middle] as number);
    code.i32_lt_s().if(
      () => search(code, local, points, from, middle),
      () => search(code, local, points, middle + 1, to),
      'i32',
    );
  }
}

/** What all the functions of one module share. */
export interface Shared {
  builder: ModuleBuilder;
  unicode: boolean;
  /** The engine's `lre_canonicalize`. */
  fold: number;
  /** Functions of the module, each made when first wanted. */
  helpers: Map<string, number>;
}

/** Keeps `character` equal to what stands at `position`: a code point where the pattern reads pairs, or `END`. */
export class Cursor {
  readonly character: Local;
  readonly readsPairs: boolean;
  readonly #scratch: Local;
  readonly #code: Code;
  readonly #shared: Shared;
  /** The bytes of one code unit. */
  readonly width: number;
  readonly start: Local;
  readonly position: Local;
  readonly end: Local;

  constructor(code: Code, shared: Shared, width: number, [start, position, end]: [Local, Local, Local]) {
    this.#code = code;
    this.#shared = shared;
    this.width = width;
    this.start = start;
    this.position = position;
    this.end = end;
    this.readsPairs = shared.unicode && width === 2;
    this.character = code.local('i32');
    this.#scratch = code.local('i32');
  }

  /** A second cursor, for a part of the same text. */
  over(locals: [start: Local, position: Local, end: Local]): Cursor {
    return new Cursor(this.#code, this.#shared, this.width, locals);
  }

  #loadUnit(): Code {
    return this.width === 1 ? this.#code.i32_load8_u() : this.#code.i32_load16_u();
  }

  #helper(key: string, params: 'i32'[], write: (code: Code, ...params: Local[]) => void): number {
    const { builder, helpers } = this.#shared;
    if (!helpers.has(key)) helpers.set(key, builder.function(params, ['i32'], write));
    return helpers.get(key) as number;
  }

  /** The load needs no guard, since the allocator keeps some room after every block. */
  read(): void {
    const { character, position, end } = this;
    const code = this.#code.get(position);
    this.#loadUnit().i32(END).get(position).get(end).i32_lt_u().select().set(character);
    if (!this.readsPairs) return;
    const joinPair = this.#helper('pair', ['i32', 'i32', 'i32'], (inner, lead, at, limit) => {
      const trail = inner.local('i32');
      inner.get(lead).i32(10).i32_shl().get(at).i32_load16_u(2).tee(trail).i32_add();
      inner.i32(0x10000 - 0xdc00 - (0xd800 << 10)).i32_add();
      inner.get(lead).get(trail).i32(10).i32_shr_u().i32(0x37).i32_eq();
      inner.get(at).i32(2).i32_add().get(limit).i32_lt_u().i32_and().select();
    });
    code.get(character).i32(10).i32_shr_u().i32(0x36).i32_eq();
    code.if(() => code.get(character).get(position).get(end).call(joinPair).set(character));
  }

  advance(): void {
    const code = this.#code.get(this.position);
    if (this.readsPairs) code.i32(4).i32(2).get(this.character).i32(0xffff).i32_gt_s().select();
    else code.i32(this.width);
    code.i32_add().set(this.position);
    this.read();
  }

  /** Leaves the place of the character before this one, which is not below `floor`. */
  previousPlace(floor: Local): void {
    const code = this.#code.get(this.position);
    if (this.readsPairs) {
      code.i32(4).i32(2).get(this.position).i32(4).i32_sub().tee(this.#scratch).get(floor).i32_ge_u();
      code
        .get(this.#scratch)
        .i32_load()
        .i32(0xfc00fc00 | 0)
        .i32_and()
        .i32(0xdc00d800 | 0)
        .i32_eq()
        .i32_and()
        .select();
    } else code.i32(this.width);
    code.i32_sub();
  }

  /** Leaves whether the code unit before this place is among `points`. */
  #follows(points: Points): Code {
    this.#code.get(this.position).i32(this.width).i32_sub();
    this.#loadUnit().i32(END).get(this.position).get(this.start).i32_gt_u().select().set(this.#scratch);
    return this.#among(this.#scratch, points);
  }

  /** Leaves whether this place is the start or end of the text or a line, or a boundary of a word, as `op` asks. */
  passes(op: OpName): Code {
    if (op.startsWith('line_end')) return this.isIn({ points: [END, 0, ...(op === 'line_end_m' ? LINE_ENDS : [])] });
    if (op.startsWith('line_start')) return this.#follows([END, 0, ...(op === 'line_start_m' ? LINE_ENDS : [])]);
    const points = op.endsWith('_i') ? FOLDED_WORD : WORD;
    this.#follows(points);
    return this.isIn({ points })[op.startsWith('not') ? 'i32_eq' : 'i32_ne']();
  }

  /** Folds the case of the character on the stack. */
  fold(): Code {
    return this.#code.i32(Number(this.#shared.unicode)).call(this.#shared.fold);
  }

  isIn({ points, folded }: CharacterSet): Code {
    const code = this.#code;
    if (folded === undefined || this.width === 1) return this.#among(this.character, points);
    const unfolded = () => {
      code.get(this.character);
      this.fold().set(this.#scratch);
      this.#among(this.#scratch, folded);
    };
    code.get(this.character).i32(256).i32_lt_s();
    return code.if(() => this.#among(this.character, points), unfolded, 'i32');
  }

  mayStart(summary: Summary): Code {
    return this.#among(this.character, pointsOf(summary));
  }

  #among(local: Local, all: Points): Code {
    const code = this.#code;
    const points = tidy(all, this.width === 1 ? 256 : BEYOND);
    if (points.length === 0) return code.i32(0);
    if (points.length <= MAX_INLINE_POINTS + 1) {
      for (let index = 0; index < points.length; index += 2) {
        const [from, to] = [points[index] as number, points[index + 1]];
        code.get(local).i32(from);
        if (to === undefined) code.i32_ge_s();
        else if (to === from + 1) code.i32_eq();
        else
          code
            .i32_sub()
            .i32(to - from)
            .i32_lt_u();
        if (index > 0) code.i32_or();
      }
      return code;
    }
    const inAscii = () => {
      let bits = 0n;
      for (let index = 0; index < points.length && (points[index] as number) < 128; index += 2) {
        const [from, to] = [Math.max(0, points[index] as number), Math.min(128, points[index + 1] ?? 128)];
        if (from < to) bits |= (1n << BigInt(to)) - (1n << BigInt(from));
      }
      code.i64(BigInt.asIntN(64, bits)).i64(BigInt.asIntN(64, bits >> 64n));
      code.get(local).i32(64).i32_lt_u().select();
      code.get(local).i64_extend_i32_u().i64_shr_u().i32_wrap_i64().i32(1).i32_and();
    };
    const elsewhere = () => {
      const rest = points.filter((point) => point > 128);
      if (contains(points, 128) !== contains(points, END)) rest.unshift(128);
      if (contains(points, END)) rest.unshift(END);
      if (rest.length <= MAX_INLINE_POINTS) search(code, local, rest);
      else code.get(local).call(this.#helper(`${rest}`, ['i32'], (inner, value) => search(inner, value, rest)));
    };
    return code.get(local).i32(128).i32_lt_u().if(inAscii, elsewhere, 'i32');
  }
}
