/** Keeps the host's work on a guest's source within reach of its limits. */

/** Work is counted in characters read, and a token or a node as this many more. */
const WORK_PER_ITEM = 64;
const WORK_PER_CHECK = 1024 * WORK_PER_ITEM;
/** A slot of an array that has room to grow, and the array that it outgrew. */
const LIST_ITEM_BYTES = 24;

/** Acorn's number for a declaration by `var`. */
const BIND_VAR = 1;

/** `bytes` are what the work leaves on the host until the job is done. */
export type CountWork = (characters?: number, bytes?: number) => void;

/** Ends the job by throwing, if its time is up or it has taken more than it may. */
export type CheckLimits = (bytes: number) => void;

/** Calls `check` every few milliseconds of work. */
export function workCounter(check: CheckLimits): CountWork {
  let work = 0;
  let total = 0;
  return (characters = 0, bytes = 0) => {
    work += WORK_PER_ITEM + characters + bytes / 16;
    total += bytes;
    if (work < WORK_PER_CHECK) return;
    work = 0;
    check(total);
  };
}

/** An Acorn plugin. Acorn's declarations leave out the methods that plugins override. A token pays for its nodes. */
export const metered = (Parser: any, tokenBytes: number): any =>
  class extends Parser {
    countWork: CountWork = () => {};
    furthest = 0;

    /** Backtracking can take time out of all proportion to the text. */
    nextToken(): void {
      const from = this.pos;
      super.nextToken();
      this.countWork(Math.abs(this.pos - from), this.pos > this.furthest ? tokenBytes : 0);
      this.furthest = Math.max(this.furthest, this.pos);
    }

    /** A name is looked for in the lists of each scope that it passes, and a `var` is added to them all. */
    declareName(name: string, binding: number, position: number): void {
      const outermost = binding === BIND_VAR ? this.currentVarScope() : this.currentScope();
      for (let index = this.scopeStack.length - 1; index >= 0; index--) {
        const scope = this.scopeStack[index];
        this.countWork((scope.lexical.length + scope.functions.length + scope.var.length) / 8, LIST_ITEM_BYTES);
        if (scope === outermost) break;
      }
      super.declareName(name, binding, position);
    }

    /** Each failed attempt counts the lines before it. */
    raise(position: number, ...rest: unknown[]): unknown {
      this.countWork(position);
      return super.raise(position, ...rest);
    }

    /** Acorn would write a BigInt out in decimal again, which is slow for a long one. */
    parseLiteral(value: unknown): unknown {
      return super.parseLiteral(typeof value === 'bigint' ? 0n : value);
    }

    /** This can take quadratic time within one token, and the engine checks the pattern anyway. */
    validateRegExpPattern(): void {}
  };
