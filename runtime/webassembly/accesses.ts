/**
 * Moves each load and store into the module's part of guest memory, behind a check of its bounds. A memory never
 * shrinks, so an address that has passed needs no second check until its local changes. It can move in any call, so
 * its address and size are read again before their next use.
 */
import type { Code, Label, Local } from '../engine/wasm/code.ts';
import { PAGE_BITS, Span } from './conventions.ts';
import type { Frame } from './frame.ts';
import { Origin } from './operands.ts';
import { rewritePadded, type Target, writePadded } from './target.ts';

export const Stale = { base: 1, size: 2, both: 3 } as const;

/** The first `extent` bytes at the address in `local` are in bounds. */
interface Proof {
  local: Local;
  extent: number;
  at: number;
  /** Where the extent stands in the output, if it can still be raised. */
  position: number | undefined;
  previous: Proof | undefined;
}

const EXTENT_BYTES = 2;
const MAX_RAISED_EXTENT = 2 ** (7 * EXTENT_BYTES - 1) - 1;

export class Accesses {
  /** Counts instructions. */
  now = 0;
  /** When the innermost loop began. A later round may change any local, so no earlier proof holds in it. */
  loopAt = 0;
  /** The last instruction that a trap must not be moved ahead of. */
  effectAt = 0;
  stale: number = Stale.both;
  checks = 0;
  readonly #code: Code;
  readonly #outOfBounds: Label;
  readonly #target: Target;
  readonly #leastSize: number;
  readonly #base: Local;
  readonly #size: Local;
  readonly #address: Local;
  readonly #changedAt: number[] = [];
  readonly #proofs: (Proof | undefined)[] = [];
  readonly #history: Proof[] = [];

  constructor({ code, outOfBounds }: Frame, target: Target) {
    this.#outOfBounds = outOfBounds;
    this.#code = code;
    this.#target = target;
    this.#leastSize = Math.min((target.plan.memory?.minimum ?? 0) * 2 ** PAGE_BITS, 2 ** 31 - 1);
    this.#base = code.local('i32');
    this.#size = code.local('i32');
    this.#address = code.local('i32');
  }

  change(local: Local): void {
    this.#changedAt[local] = this.now;
  }

  /** Where paths meet, only what was proved before they parted still holds. */
  forgetSince(time: number): void {
    for (let last = this.#history.at(-1); last !== undefined && last.at >= time; last = this.#history.at(-1)) {
      this.#proofs[last.local] = last.previous;
      this.#history.pop();
    }
  }

  #refresh(parts: number): void {
    const due = this.stale & parts;
    if (due & Stale.base) this.#target.memorySpan(this.#code).i32_load(Span.address).set(this.#base);
    if (due & Stale.size) this.#target.memorySpan(this.#code).i32_load(Span.count).set(this.#size);
    this.stale &= ~parts;
  }

  /** Turns the address on the stack into one in guest memory, or traps unless `extent` bytes lie at it. */
  translate(origin: number, detail: number, extent: number): void {
    if (origin !== Origin.constant || (detail >>> 0) + extent > this.#leastSize) {
      const isInLocal = origin >= 0 && detail >= (this.#changedAt[origin] ?? 0);
      if (isInLocal) {
        this.#prove(origin, extent);
      } else {
        this.#code.tee(this.#address);
        this.#check(this.#address, extent, false);
      }
    }
    this.#refresh(Stale.base);
    this.#code.get(this.#base).i32_add();
  }

  #prove(local: Local, extent: number): void {
    const previous = this.#proofs[local];
    if (previous !== undefined && previous.at > this.loopAt && previous.at > (this.#changedAt[local] ?? 0)) {
      if (extent <= previous.extent) return;
      if (previous.position !== undefined && previous.at > this.effectAt && this.#canRaise(extent)) {
        rewritePadded(this.#code, previous.position, extent, EXTENT_BYTES);
        previous.extent = extent;
        return;
      }
    }
    const position = this.#check(local, extent, this.#canRaise(extent));
    const proof = { local, extent, at: this.now, position, previous };
    this.#proofs[local] = proof;
    this.#history.push(proof);
  }

  #canRaise(extent: number): boolean {
    return extent <= MAX_RAISED_EXTENT && extent <= this.#leastSize;
  }

  #check(address: Local, extent: number, mayRaise: boolean): number | undefined {
    const code = this.#code;
    let position: number | undefined;
    this.#refresh(Stale.size);
    this.checks++;
    if (extent > this.#leastSize) {
      code.get(address).i64_extend_i32_u().i64(extent).i64_add().get(this.#size).i64_extend_i32_u().i64_gt_u();
    } else {
      code.get(address).get(this.#size);
      if (mayRaise) position = writePadded(code, extent, EXTENT_BYTES);
      else code.i32(extent);
      code.i32_sub().i32_gt_u();
    }
    code.br_if(this.#outOfBounds);
    return position;
  }
}
