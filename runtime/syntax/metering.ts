/** Keeps the host's work on a guest's source within reach of the time limit. */

/** Work is counted in characters read, and a token or a node as this many more. */
const WORK_PER_ITEM = 64;
const WORK_PER_CHECK = 1024 * WORK_PER_ITEM;

export type CountWork = (characters?: number) => void;

/** Calls `checkTime` every few milliseconds of work. */
export function workCounter(checkTime: () => void): CountWork {
  let work = 0;
  return (characters = 0) => {
    work += WORK_PER_ITEM + characters;
    if (work < WORK_PER_CHECK) return;
    work = 0;
    checkTime();
  };
}

/** An Acorn plugin. Acorn's declarations leave out the methods that plugins override. */
export const metered = (Parser: any): any =>
  class extends Parser {
    countWork: CountWork = () => {};

    /** Backtracking can take time out of all proportion to the text. */
    nextToken(): void {
      const from = this.pos;
      super.nextToken();
      this.countWork(Math.abs(this.pos - from));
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
