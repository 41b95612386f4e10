/** The entry of a chunk that loads with the first TypeScript, or the first `using`, which needs the same parser. */
import { tsPlugin } from '@sveltejs/acorn-typescript';
import { getLineInfo, Parser, tokTypes } from 'acorn';
import { eraseTypes, type Node, NotErasable } from './erase.ts';

export { lowerUsing } from './using.ts';

export interface Stripped {
  code?: string;
  /** Its line and column count from 1. */
  problem?: { message: string; isUnsupported: boolean; line: number; column: number };
}

/** Work is counted in characters read, and a token or a node as this many more. */
const WORK_PER_ITEM = 64;
const WORK_PER_CHECK = 1024 * WORK_PER_ITEM;

type CountWork = (characters?: number) => void;

// Acorn's declarations leave out the methods that plugins override.
const TypeScriptParser: any = Parser.extend(tsPlugin() as never);

/** Parses for the shape alone. The engine checks scopes and the rules of modules once the types are gone. */
class ShapeParser extends TypeScriptParser {
  countWork: CountWork = () => {};
  forbidsReturnTypes = false;

  nextToken(): void {
    // Backtracking can take time out of all proportion to the text.
    const from = this.pos;
    super.nextToken();
    this.countWork(Math.abs(this.pos - from));
  }

  /** Each failed attempt counts the lines before it. */
  raise(position: number, ...rest: unknown[]): never {
    this.countWork(position);
    return super.raise(position, ...rest) as never;
  }

  /** The parser would write a BigInt out in decimal again, which is slow for a long one. */
  parseLiteral(value: unknown): Node {
    return super.parseLiteral(typeof value === 'bigint' ? 0n : value);
  }

  /** The plugin forgets that a signature's type parameters may be `const`. */
  tsTryParseTypeParameters(parseModifiers = this.tsParseConstModifier): Node | undefined {
    return super.tsTryParseTypeParameters(parseModifiers);
  }

  /** The plugin refuses or drops the type in `[a as T] = b`. */
  toAssignable(node: Node, ...rest: unknown[]): Node {
    return /^TS(As|Satisfies|NonNull)Expression$/.test(node?.type) ? node : super.toAssignable(node, ...rest);
  }

  /** In `a ? (b) : c => d`, `c` is a return type only if another colon follows. */
  parseConditional(test: Node, start: number, location: unknown, forInit: unknown): Node {
    if (!this.eat(tokTypes.question)) return test;
    const node = Object.assign(this.startNodeAt(start, location), { test });
    const typed = this.match(tokTypes.parenL)
      ? this.tryParse((abort: () => never) => {
          const consequent = this.parseMaybeAssign();
          return this.match(tokTypes.colon) ? consequent : abort();
        })
      : undefined;
    if (typed?.thrown) throw typed.error;
    const outer = this.forbidsReturnTypes;
    this.forbidsReturnTypes = typed?.aborted === true;
    node.consequent = typed?.node ?? this.parseMaybeAssign();
    this.forbidsReturnTypes = outer;
    this.expect(tokTypes.colon);
    node.alternate = this.parseMaybeAssign(forInit);
    return this.finishNode(node, 'ConditionalExpression');
  }

  shouldParseArrow(list: Node[]): boolean {
    return !(this.forbidsReturnTypes && this.match(tokTypes.colon)) && super.shouldParseArrow(list);
  }

  validateRegExpPattern(): void {}
  declareName(): void {}
  checkLocalExport(): void {}
  checkExport(): void {}
  raiseRecoverable(): void {}
}

function parse(source: string, countWork: CountWork): Node {
  const options = {
    ecmaVersion: 'latest',
    sourceType: 'module',
    locations: true,
    preserveParens: true,
    allowReturnOutsideFunction: true,
    checkPrivateFields: false,
  };
  const parser = new (ShapeParser as any)(options, source);
  return Object.assign(parser, { countWork, strict: false }).parse();
}

/** `checkTime` ends the work by throwing. */
export function stripTypes(source: string, checkTime: () => void): Stripped {
  let work = 0;
  const countWork: CountWork = (characters = 0) => {
    work += WORK_PER_ITEM + characters;
    if (work < WORK_PER_CHECK) return;
    work = 0;
    checkTime();
  };
  try {
    return { code: eraseTypes(source, parse(source, countWork), countWork) };
  } catch (error) {
    if (!(error instanceof NotErasable || error instanceof SyntaxError || error instanceof RangeError)) throw error;
    const { name, message: text, pos = 0 } = error as Error & { pos?: number };
    const { line, column } = getLineInfo(source, pos);
    const isUnsupported = error instanceof NotErasable;
    const message = name === 'RangeError' ? 'The source nests too deeply' : text.replace(/ \(\d+:\d+\)$/, '');
    return { problem: { message, isUnsupported, line, column: column + 1 } };
  }
}
