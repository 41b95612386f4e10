/** What a debugger needs to know of a script and its bytecode does not say: its statements, scopes and `try` blocks. */
import type { CheckLimits } from './metering.ts';
import { isFunction, parseProgram, startOfFunction } from './program.ts';
import { childrenOf, type Node } from './tree.ts';
import { boundNames } from './using.ts';

/** Spans of one kind nest, and are listed by their starts. */
export interface Span<T> {
  start: number;
  end: number;
  parent: T | undefined;
}

/** What a debugger steps over in one go. */
export interface Step extends Span<Step> {
  type: string;
  /** Where V8 shows it to be. Undefined for a function, which only keeps its parts from the statement around it. */
  at: number | undefined;
}

export interface Scope extends Span<Scope> {
  type: 'top' | 'function' | 'block' | 'catch';
  /** The nearest scope that is a function's or the top. */
  owner: Scope;
  /** Each name, with its place among the owner's lexical declarations of that name, or -1 if it is not lexical. */
  names: Map<string, number>;
  bodyStart: number;
  /** Whether it has only the name that a class has within itself. */
  isClass?: boolean;
}

/** Code whose exceptions are caught. That of a chain of promises covers its callbacks too. */
export interface Guard extends Span<Guard> {
  isChain: boolean;
}

export interface Outline {
  steps: Step[];
  scopes: Scope[];
  guards: Guard[];
}

const SIMPLE_STATEMENT = /^(Expression|Return|Throw|Break|Continue|Debugger|If|Switch|With)Statement$/;
const OPENS_BLOCK = /^(BlockStatement|Switch|For|Class(Declaration|Expression))/;

const hasExpression = (pattern: Node): boolean =>
  pattern.type === 'AssignmentPattern' || pattern.computed || childrenOf(pattern).some(hasExpression);

const catchesRejection = ({ type, callee, arguments: list }: Node): boolean =>
  type === 'CallExpression' && (callee.property?.name === 'catch' || (callee.property?.name === 'then' && list[1]));

class Outliner {
  readonly steps: Step[] = [];
  readonly scopes: Scope[] = [];
  readonly guards: Guard[] = [];
  readonly #lexicals = new Map<Scope, Map<string, number>>();

  constructor(program: Node) {
    this.#visitAll(childrenOf(program), program, this.#open('top', 0, Infinity));
  }

  #open(type: Scope['type'], start: number, end: number, parent?: Scope): Scope {
    const scope = { type, start, end, parent, names: new Map(), bodyStart: start } as Scope;
    scope.owner = parent === undefined || type === 'function' ? scope : parent.owner;
    if (scope.owner === scope) this.#lexicals.set(scope, new Map());
    this.scopes.push(scope);
    return scope;
  }

  #declare(pattern: Node | null, scope: Scope, isLexical: boolean): void {
    const counts = this.#lexicals.get(scope.owner) as Map<string, number>;
    for (const name of boundNames(pattern)) {
      const place = isLexical && scope.type !== 'top' ? (counts.get(name) ?? 0) : -1;
      if (place >= 0) counts.set(name, place + 1);
      scope.names.set(name, place);
    }
  }

  #step({ type, start, end }: Node, at: number | undefined = start): void {
    this.steps.push({ type, start, end, at: at < 0 ? undefined : at, parent: undefined });
  }

  #guard({ start, end }: Node, isChain: boolean): void {
    this.guards.push({ start, end, isChain, parent: undefined });
  }

  #visitAll(nodes: Node[], parent: Node, scope: Scope): void {
    for (const node of nodes) this.#visit(node, parent, scope);
  }

  #visitFunction(node: Node, parent: Node, outer: Scope): void {
    const { type, id, params, body, end } = node;
    const start = startOfFunction(node, parent);
    if (type === 'FunctionDeclaration') this.#declare(id, outer, outer !== outer.owner);
    const scope = Object.assign(this.#open('function', start, end, outer), { bodyStart: body.start });
    this.#step({ type, start: start + 1, end }, -1);
    if (type === 'FunctionExpression') this.#declare(id, scope, false);
    // The engine gives such parameters a lexical scope of their own, and the body works on copies.
    if (params.some(hasExpression)) for (const each of params) this.#declare(each, scope, true);
    for (const each of params) this.#declare(each, scope, false);
    if (node.expression) this.#step({ ...body, type: 'ReturnStatement' });
    this.#visitAll([...params, ...(node.expression ? [body] : body.body)], node, scope);
  }

  #addSteps(node: Node, parent: Node): void {
    const { type } = node;
    if (SIMPLE_STATEMENT.test(type) && !node.directive)
      this.#step({ ...node, end: (node.test ?? node.discriminant ?? node.object ?? node).end });
    else if (/^(While|DoWhile|For)Statement$/.test(type)) {
      for (const part of [node.init, node.test, node.update]) if (part && !part.declarations) this.#step(part);
    } else if (/^For(In|Of)/.test(type)) {
      this.#step(node.left, (node.left.declarations?.[0] ?? node.left).start);
      this.#step(node.right);
    } else if (type === 'VariableDeclarator' && node.init) {
      this.#step({ ...node, start: parent.declarations[0] === node ? parent.start : node.start }, node.init.start);
    } else if (type === 'ExportDefaultDeclaration' && !node.declaration.type.endsWith('Declaration')) this.#step(node);
  }

  #visit(node: Node, parent: Node, outer: Scope): void {
    const { type, start, end } = node;
    if (isFunction(node)) {
      this.#visitFunction(node, parent, outer);
      return;
    }
    let scope = outer;
    this.#addSteps(node, parent);
    if (type === 'StaticBlock' || type === 'PropertyDefinition') {
      scope = this.#open('function', start, end, outer);
      this.#step(node, node.value?.start ?? -1);
    } else if (OPENS_BLOCK.test(type) && type !== 'SwitchCase') scope = this.#open('block', start, end, outer);
    else if (type === 'CatchClause') scope = this.#open('catch', start, end, outer);

    if (type === 'VariableDeclaration')
      this.#declare(node, node.kind === 'var' ? scope.owner : scope, node.kind !== 'var');
    else if (type === 'CatchClause') this.#declare(node.param, scope, true);
    else if (/^Import.*Specifier/.test(type)) this.#declare(node.local, scope, false);
    else if (/^Class(Declaration|Expression)/.test(type))
      this.#declare(node.id, Object.assign(scope, { isClass: true }), true);
    else if (type === 'TryStatement' && node.handler) this.#guard(node.block, false);
    else if (catchesRejection(node)) this.#guard(node.callee, true);

    this.#visitAll(childrenOf(node), node, scope);
    if (type === 'ClassDeclaration') this.#declare(node.id, outer, true);
  }
}

function nested<T extends Span<T>>(spans: T[]): T[] {
  let open: T | undefined;
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    while (open !== undefined && open.end <= span.start) open = open.parent;
    span.parent = open;
    open = span;
  }
  return spans;
}

export function outline(text: string, check: CheckLimits): Outline {
  const { steps, scopes, guards } = new Outliner(parseProgram(text, check) ?? { type: 'Program', start: 0, end: 0 });
  return { steps: nested(steps), scopes: nested(scopes), guards: nested(guards) };
}
