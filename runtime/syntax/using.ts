/**
 * Rewrites `using` and `await using` as `try` and `finally`, and keeps every line where it was. The result calls
 * `$openUsingScope`, which `lib/internal/language/using.js` declares.
 */
import { getLineInfo, Parser } from 'acorn';
import { type CheckLimits, type CountWork, metered, workCounter } from './metering.ts';
import type { Node } from './tree.ts';

export interface LoweringOptions {
  kind: string;
  /** Makes the names that are added unique, since scripts share their top level. */
  serial: number;
}

/** Empty if the source has no such declaration. A problem's line and column count from 1. */
export interface Lowered {
  code?: string;
  problem?: { message: string; line: number; column: number };
}

const TOKEN_BYTES = 192;
const EDIT_BYTES = 128;

class UsingParser extends metered(Parser, TOKEN_BYTES) {
  hasUsing = false;

  parseVar(node: Node, isFor: boolean, kind: string, ...rest: unknown[]): Node {
    this.hasUsing ||= kind.endsWith('using');
    return super.parseVar(node, isFor, kind, ...rest);
  }

  /** The code of `run` and `eval` is a script, which by the standard could have none at its top level. */
  get allowUsing(): boolean {
    return this.scopeStack.length === 1 || super.allowUsing;
  }
}

const isUsing = (node?: Node | null): boolean => node?.type === 'VariableDeclaration' && node.kind.endsWith('using');
const isAwaited = (node: Node): boolean => isUsing(node) && node.kind !== 'using';
const isAnonymous = (node: Node): boolean =>
  node.type === 'ParenthesizedExpression'
    ? isAnonymous(node.expression)
    : /(Function|Class)Expression$/.test(node.type) && !node.id;

/** The names that a declaration, or a pattern in one, binds. */
export function boundNames(node: Node | null, names: string[] = []): string[] {
  if (node === null) return names;
  if (node.type === 'Identifier') names.push(node.name);
  else {
    const parts = node.declarations ?? node.elements ?? node.properties;
    for (const part of parts ?? [node.id ?? node.value ?? node.left ?? node.argument]) boundNames(part, names);
  }
  return names;
}

class Lowering {
  /** Of those at one place, the first to be made comes first. */
  readonly #edits: { start: number; end: number; text: string }[] = [];
  /** Where the labels of a statement start. */
  readonly #labelStarts = new Map<Node, number>();
  readonly #source: string;
  readonly #countWork: CountWork;
  readonly #scope: string;
  /** Carries a value a short way: a caught error, a loop's item or a declaration's result. */
  readonly #held: string;
  readonly #opening: string;

  constructor(source: string, { serial }: LoweringOptions, countWork: CountWork) {
    this.#countWork = countWork;
    this.#source = source;
    this.#scope = `$using${serial}`;
    this.#held = `$held${serial}`;
    this.#opening = `;const ${this.#scope}=$openUsingScope();`;
  }

  rewrite(program: Node): string {
    this.#visit(program);
    let code = '';
    let done = 0;
    for (const { start, end, text } of this.#edits.sort((a, b) => a.start - b.start)) {
      code += this.#source.slice(done, start) + text + this.#source.slice(start, end).replace(/[^\n]+/g, '');
      done = end;
    }
    return code + this.#source.slice(done);
  }

  #put(text: string, start: number, end = start): void {
    this.#countWork(0, EDIT_BYTES + 2 * text.length);
    this.#edits.push({ start, end, text });
  }

  #disposal(statements: Node[]): string {
    const [scope, error] = [this.#scope, this.#held];
    if (!statements.some(isAwaited)) return `${scope}.unwind()`;
    return `while(${scope}.unwind())try{await ${scope}.awaited}catch(${error}){${scope}.fail(${error})}`;
  }

  #closing(statements: Node[]): string {
    return `}catch(${this.#held}){${this.#scope}.fail(${this.#held})}finally{${this.#disposal(statements)}}`;
  }

  #visit(node: Node): void {
    this.#countWork();
    const labelStart = this.#labelStarts.get(node) ?? node.start;
    if (node.type === 'LabeledStatement') this.#labelStarts.set(node.body, labelStart);
    const statements = Array.isArray(node.body) && node.body.some(isUsing) ? node.body : undefined;
    if (statements && node.type === 'Program') {
      this.#topLevel(statements);
    } else if (statements) {
      const first = statements.findIndex((statement: Node) => statement.directive === undefined);
      const start = first > 0 ? statements[first - 1].end : node.type === 'BlockStatement' ? node.start + 1 : undefined;
      this.#put(`${this.#opening}try{`, start ?? statements[0].start);
      this.#visitChildren(node);
      this.#put(this.#closing(statements), node.end - 1);
    } else if (node.type === 'ForStatement' && isUsing(node.init)) {
      this.#put(`{${this.#opening}try{`, labelStart);
      this.#visitChildren(node);
      this.#put(`${this.#closing([node.init])}}`, node.end);
    } else if (node.type === 'ForOfStatement' && isUsing(node.left)) {
      const { left, right, body } = node;
      this.#put('{', labelStart);
      this.#put(`const ${this.#held}`, left.start, left.end);
      this.#visit(right);
      this.#put(`{${this.#opening}try{const ${boundNames(left)}=${this.#use(left)}(${this.#held});`, body.start);
      this.#visit(body);
      // The last declaration keeps the name uninitialised in the loop's head, as the standard has it.
      this.#put(`${this.#closing([left])}}let ${boundNames(left)}}`, body.end);
    } else if (isUsing(node)) {
      this.#put('const ', node.start, node.declarations[0].start);
      for (const declarator of node.declarations) this.#resource(declarator, node);
    } else {
      this.#visitChildren(node);
    }
  }

  #visitChildren(node: Node): void {
    for (const child of Object.values(node).flat()) if (typeof child?.type === 'string') this.#visit(child);
  }

  #use(declaration: Node): string {
    return `${this.#scope}.${isAwaited(declaration) ? 'useAsync' : 'use'}`;
  }

  #resource({ id, init }: Node, declaration: Node): void {
    this.#put(`${this.#use(declaration)}(`, init.start);
    this.#named(init, id.name);
    this.#put(')', init.end);
  }

  /** A function takes its name from a property as it would have from its declaration. */
  #named(value: Node, name: string): void {
    const needsName = isAnonymous(value) || value.type === 'ClassDeclaration';
    if (needsName) this.#put(`{["${name}"]:`, value.start);
    this.#visit(value);
    if (needsName) this.#put(`}.${name}`, value.end);
  }

  /** Imports, exports and a script's globals cannot go inside one `try`, so each statement gets its own. */
  #topLevel(statements: Node[]): void {
    const first = statements.findIndex(isUsing);
    const disposal = this.#disposal(statements);
    const closing = `}catch(${this.#held}){${this.#scope}.fail(${this.#held});${disposal}}`;
    for (const statement of statements.slice(0, first)) this.#visit(statement);
    this.#put(`${this.#opening}let ${this.#held};`, (statements[first] as Node).start);
    for (const statement of statements.slice(first)) {
      if (!this.#returns(statement)) {
        this.#guard(statement, closing);
        continue;
      }
      // A block's own variable is gone with it, and declaring one leaves the value of a script alone.
      const isLeaving = `${this.#held}leaving`;
      this.#put(`{let ${isLeaving}=true;try{`, statement.start);
      this.#visit(statement);
      this.#put(
        `;{let ${this.#held}=${isLeaving}=false}}catch(${this.#held}){${this.#scope}.fail(${this.#held})}finally{if(${isLeaving}){${disposal}}}}`,
        statement.end,
      );
    }
    // What a `finally` does leaves the value of a script alone, but any `try` of its own would not.
    const { end, type } = statements.at(-1) as Node;
    this.#put(type === 'ExpressionStatement' ? `finally{${disposal}}` : `;try{}finally{${disposal}}`, end);
  }

  /** Whether a statement of the top level has a `return` of its own, as the code of `run` may. */
  #returns(node: Node): boolean {
    this.#countWork();
    if (node.type === 'ReturnStatement') return true;
    if (!/Statement$|^(CatchClause|SwitchCase)$/.test(node.type)) return false;
    return Object.values(node)
      .flat()
      .some((child) => typeof child?.type === 'string' && this.#returns(child));
  }

  #guard(statement: Node, closing: string): void {
    const isExport = statement.type.startsWith('Export');
    const node: Node | null | undefined = isExport ? statement.declaration : statement;
    if (!node || /^(Function|Import)Declaration$/.test(node.type)) {
      this.#visit(statement);
      this.#put(';', statement.end);
      return;
    }
    const isDefault = statement.type === 'ExportDefaultDeclaration';
    const isDeclaration = node.type === 'VariableDeclaration' || (node.type === 'ClassDeclaration' && node.id);
    const names = isDeclaration ? boundNames(node) : [`${this.#held}default`];
    if (isExport) this.#put(`export{${names}${isDefault ? ' as default' : ''}};`, statement.start, node.start);
    if (node.type === 'ClassDeclaration' || isDefault) {
      this.#put(`let ${names};try{${names}=`, node.start);
      this.#named(node, isDeclaration ? node.id.name : 'default');
      this.#put(closing, node.end);
    } else if (node.kind === 'let') {
      this.#put(`${names.length > 0 ? 'let' : ''} ${names};try{void(`, node.start, node.declarations[0].start);
      this.#visit(node);
      this.#put(`)${closing}`, node.declarations.at(-1).end);
    } else if (isDeclaration && node.kind !== 'var') {
      this.#put('', node.start, node.declarations[0].start);
      for (const [index, declarator] of node.declarations.entries()) {
        const bound = `{${boundNames(declarator)}}`;
        this.#put('try{const ', declarator.start);
        if (isUsing(node)) this.#resource(declarator, node);
        else this.#visit(declarator);
        const end = node.declarations[index + 1]?.start;
        this.#put(`;void(${this.#held}=${bound})${closing}const ${bound}=${this.#held};`, declarator.end, end);
      }
    } else {
      this.#put('try{', node.start);
      this.#visit(node);
      this.#put(closing, node.end);
    }
  }
}

export function lowerUsing(source: string, options: LoweringOptions, check: CheckLimits): Lowered {
  const sourceType = options.kind === 'module' ? 'module' : 'script';
  const allowAwaitOutsideFunction = options.kind === 'module' || options.kind === 'async';
  // The engine judges a `return` at the top level.
  const settings = {
    ecmaVersion: 'latest',
    sourceType,
    preserveParens: true,
    allowAwaitOutsideFunction,
    allowReturnOutsideFunction: true,
  };
  const countWork = workCounter(check);
  const parser = Object.assign(new (UsingParser as any)(settings, source), { countWork });
  try {
    const program = parser.parse();
    return parser.hasUsing ? { code: new Lowering(source, options, countWork).rewrite(program) } : {};
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    if (!parser.hasUsing) return {};
    const { line, column } = getLineInfo(source, (error as { pos?: number }).pos ?? 0);
    const message = error.name === 'RangeError' ? 'The source nests too deeply' : error.message;
    return { problem: { message: message.replace(/ \(\d+:\d+\)$/, ''), line, column: column + 1 } };
  }
}
