/** The entry of a chunk that loads with the first TypeScript, or the first `using`, which needs the same parser. */
import { tsPlugin } from '@sveltejs/acorn-typescript';
import { getLineInfo, Parser, tokTypes } from 'acorn';
import { mappingsOf, piecesOf } from './edits.ts';
import { eraseTypes } from './erase.ts';
import { type CheckLimits, type CountWork, metered, workCounter } from './metering.ts';
import { runtimeEdits } from './transform.ts';
import { type Node, Unsupported } from './tree.ts';

export { addCounters } from './counters.ts';
export { outline } from './outline.ts';
export { lowerUsing } from './using.ts';

/** `transform` takes all of TypeScript. The other two also give a source map: always, or only if a column moves. */
export type Mode = 'strip' | 'transform' | 'map' | 'map-if-moved';

export interface Stripped {
  code?: string;
  mappings?: string;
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

  /** The plugin lacks the attributes in `import('name', { with: {} }).Type`. */
  tsParseImportType(): Node {
    const node = this.startNode();
    this.expect(tokTypes._import);
    this.expect(tokTypes.parenL);
    this.parseExprList(tokTypes.parenR, true, false);
    if (this.eat(tokTypes.dot)) this.tsParseEntityName();
    if (this.tsMatchLeftRelational()) this.tsParseTypeArguments();
    return this.finishNode(node, 'TSImportType');
  }

  /** The plugin stops at the `**` in `a as T ** b`, which acorn reads with the operand before it. */
  parseExprOp(left: Node, start: number, location: unknown, precedence: number, forInit: unknown): Node {
    const operand = this.eat(tokTypes.starstar)
      ? this.buildBinary(start, location, left, this.parseMaybeUnary(null, false, false, forInit), '**', false)
      : left;
    return super.parseExprOp(operand, start, location, precedence, forInit);
  }

  /** To the plugin, words such as `type` and `module` are no names, and so no labels. */
  parseExpressionStatement(node: Node, expression: Node): Node {
    return expression.type === 'Identifier' && this.eat(tokTypes.colon)
      ? this.parseLabeledStatement(node, expression.name, expression)
      : super.parseExpressionStatement(node, expression);
  }

  parseBreakContinueStatement(node: Node, keyword: string): Node {
    this.next();
    node.label = this.match(tokTypes.semi) || this.canInsertSemicolon() ? null : this.parseIdent();
    this.semicolon();
    return this.finishNode(node, keyword === 'break' ? 'BreakStatement' : 'ContinueStatement');
  }

  /** The plugin lacks a string for the name in `import { type 'a b' as c }`. */
  parseTypeOnlyImportExportSpecifier(node: Node, isImport: boolean, ...rest: unknown[]): void {
    if (isImport && this.eat(tokTypes.string)) {
      this.expectContextual('as');
      Object.assign(node, { importKind: 'type', local: this.parseIdent() });
    } else super.parseTypeOnlyImportExportSpecifier(node, isImport, ...rest);
  }

  declareName(): void {}
  checkLocalExport(): void {}
  checkExport(): void {}
  raiseRecoverable(): void {}
}

function parse(source: string, countWork: CountWork, sourceType = 'module'): Node {
  const options = {
    ecmaVersion: 'latest',
    sourceType,
    locations: true,
    preserveParens: true,
    allowReturnOutsideFunction: true,
    checkPrivateFields: false,
  };
  const parser = new (ShapeParser as any)(options, source);
  return Object.assign(parser, { countWork, strict: false }).parse();
}

/** Only in a script can `await` be a name. */
function parseEither(source: string, countWork: CountWork): Node {
  try {
    return parse(source, countWork);
  } catch (error) {
    if (!(error instanceof SyntaxError && source.includes('await'))) throw error;
    try {
      return parse(source, countWork, 'script');
    } catch (second) {
      throw second instanceof SyntaxError ? error : second;
    }
  }
}

/** What a token of the result takes in a source map, while that is being built. */
const SEGMENT_BYTES = 48;

export function stripTypes(saved: string, check: CheckLimits, mode: Mode = 'strip'): Stripped {
  const source = saved.replace(/^\ufeff(?=#!)/, '');
  const countWork = workCounter(check);
  try {
    const program = parseEither(source, countWork);
    const { code, hasRest } = eraseTypes(source, program, mode !== 'strip', countWork);
    if (!hasRest && mode !== 'map') return { code };
    const pieces = piecesOf(code, runtimeEdits(source, program, countWork));
    const mappings = mode === 'transform' ? undefined : mappingsOf(pieces, () => countWork(0, SEGMENT_BYTES));
    return { code: pieces.map(({ text }) => text).join(''), mappings };
  } catch (error) {
    if (!(error instanceof Unsupported || error instanceof SyntaxError || error instanceof RangeError)) throw error;
    const { name, message: text, pos = 0 } = error as Error & { pos?: number };
    const { line, column } = getLineInfo(source, pos);
    const isUnsupported = error instanceof Unsupported;
    const message = name === 'RangeError' ? 'The source nests too deeply' : text.replace(/ \(\d+:\d+\)$/, '');
    return { problem: { message, isUnsupported, line, column: column + 1 } };
  }
}
