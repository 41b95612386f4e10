/** The entry of a chunk that loads with the first TypeScript, or the first `using`, which needs the same parser. */
import { tsPlugin } from '@sveltejs/acorn-typescript';
import { getLineInfo, Parser, tokTypes } from 'acorn';
import { eraseTypes, type Node, NotErasable } from './erase.ts';
import { type CheckLimits, type CountWork, metered, workCounter } from './metering.ts';

export { lowerUsing } from './using.ts';

export interface Stripped {
  code?: string;
  /** Its line and column count from 1. */
  problem?: { message: string; isUnsupported: boolean; line: number; column: number };
}

/** The plugin needs each node to have its lines and columns, which are three more objects. */
const TOKEN_BYTES = 320;

const TypeScriptParser = metered(Parser.extend(tsPlugin() as never), TOKEN_BYTES);

/** Parses for the shape alone. The engine checks scopes and the rules of modules once the types are gone. */
class ShapeParser extends TypeScriptParser {
  forbidsReturnTypes = false;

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

export function stripTypes(source: string, check: CheckLimits): Stripped {
  const countWork = workCounter(check);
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
