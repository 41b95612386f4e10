/**
 * Adds counters to a script where V8's block coverage has them. `runtime/engine/debugger/counters.ts` takes the added
 * text out of the compiled code again, so that stacks and `toString` show the script as it was.
 */
import { COUNTERS, insertion } from './counter-marks.ts';
import type { CheckLimits } from './metering.ts';
import { isFunction, parseProgram, startOfFunction } from './program.ts';
import { childrenOf, type Node } from './tree.ts';

export interface Counted {
  code: string;
  /**
   * Three numbers for each counter: the start and end of its range, and the counter of the function that it is in. An
   * end of -1 means that the range goes on until the next.
   */
  ranges: number[];
  /** By the counter of each function. The top level has counter 0. */
  names: Record<number, string>;
}

const MAY_NOT_GO_ON =
  /^(If|While|DoWhile|For|ForIn|ForOf|Switch|Try|Block|Labeled|Break|Continue|Return|Throw)Statement$/;
const ENDS_WITH_SEMICOLON =
  /^((Expression|Return|Throw)Statement|(Variable|ExportDefault)Declaration|PropertyDefinition)$/;
const BLANKS = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
/** A function in one of these still gets the name of what the whole is assigned to. */
const PASSES_NAME_ON =
  /^((Parenthesized|Conditional|Logical|Array|Object|Sequence|Binary|Unary)Expression|SpreadElement)$/;

const keyName = (key: Node): string =>
  key.type === 'PrivateIdentifier' ? `#${key.name}` : `${key.name ?? key.value ?? '<computed>'}`;

function pathName(target: Node): string {
  if (target.type !== 'MemberExpression') return target.name ?? '';
  const last = target.computed && target.property.type !== 'Literal' ? '<computed>' : keyName(target.property);
  return [pathName(target.object), last].filter((part) => part !== '' && part !== 'prototype').join('.');
}

class Counting {
  readonly ranges: number[] = [];
  readonly names: Record<number, string> = {};
  readonly insertions: [position: number, text: string][] = [];
  readonly #text: string;
  readonly #path: Node[] = [];
  #function = 0;

  constructor(text: string, program: Node, isOneFunction: boolean) {
    this.#text = text;
    this.#path.push(program);
    this.#inFunction('', 0, text.length, (count) =>
      isOneFunction
        ? this.#visitList(program, program.body)
        : this.#visitBody(program, program.body, /^#!.*\s?|/.exec(text)?.[0].length ?? 0, count),
    );
  }

  #insert(position: number, text: string): void {
    this.insertions.push([position, insertion(text)]);
  }

  #counter(start: number, end = -1): number {
    return this.ranges.push(start, end, this.#function) / 3 - 1;
  }

  #count(start: number, end?: number): string {
    return `${COUNTERS}[${this.#counter(start, end)}]++`;
  }

  /** The value of a script is that of its last expression statement, so there the count must be a declaration. */
  #statement(count: string): string {
    return this.#function === 0 ? `;var{}=${count};` : `;${count};`;
  }

  #tokenAfter(position: number): number {
    BLANKS.lastIndex = position;
    BLANKS.test(this.#text);
    return BLANKS.lastIndex;
  }

  #inFunction(name: string, start: number, end: number, visit: (count: string) => void): void {
    const outer = this.#function;
    const count = this.#count(start, end);
    this.#function = this.ranges.length / 3 - 1;
    this.names[this.#function] = name;
    visit(count);
    this.#function = outer;
  }

  /** The name that V8 gives the node at `depth` of the path. */
  #nameAt(depth: number): string {
    const [node, parent] = [this.#path[depth] as Node, this.#path[depth - 1] as Node];
    if (node.id) return node.id.name;
    if (parent.kind === 'constructor') return this.#nameAt(depth - 3);
    if (parent.value === node) {
      if (parent.computed && parent.key.type !== 'Literal') return '';
      return (parent.kind === 'get' || parent.kind === 'set' ? `${parent.kind} ` : '') + keyName(parent.key);
    }
    if (parent.type === 'ExportDefaultDeclaration') return 'default';
    if (parent.type === 'VariableDeclarator') return parent.id.name ?? '';
    if (parent.type.startsWith('Assignment')) return pathName(parent.left);
    const isEnclosed =
      parent.type === 'ParenthesizedExpression' && PASSES_NAME_ON.test(this.#path[depth - 2]?.type ?? '');
    return PASSES_NAME_ON.test(parent.type) && !isEnclosed ? this.#nameAt(depth - 1) : '';
  }

  #visitList(parent: Node, statements: Node[]): void {
    // Functions that are declared after a `return` are not code that it has skipped.
    const last = statements.findLastIndex(({ type }) => type !== 'FunctionDeclaration' && type !== 'EmptyStatement');
    for (const [index, each] of statements.entries()) {
      this.#visit(each, parent);
      if (index < last && MAY_NOT_GO_ON.test(each.type)) this.#insert(each.end, this.#statement(this.#count(each.end)));
    }
  }

  #visitBody(parent: Node, statements: Node[], emptyAt: number, count: string): void {
    const first = statements.find((each) => each.directive === undefined);
    this.#insert(first?.start ?? statements.at(-1)?.end ?? emptyAt, this.#statement(count));
    this.#visitList(parent, statements);
  }

  /** Visits a statement or an expression that counts for the range from `start` to its end. */
  #visitCounted(node: Node, parent: Node, start: number, count = this.#count(start, node.end)): void {
    if (node.type === 'BlockStatement') {
      this.#insert(node.start + 1, this.#statement(count));
      this.#visit(node, parent);
      return;
    }
    const isStatement = /(Statement|Declaration)$/.test(node.type);
    this.#insert(node.start, isStatement ? `{${this.#statement(count)}` : `(${count},`);
    this.#visit(node, parent);
    this.#insert(node.end, isStatement ? '}' : ')');
  }

  #visitFunction(node: Node, parent: Node): void {
    const { body } = node;
    const start = parent.static && parent.kind ? this.#tokenAfter(parent.start + 6) : startOfFunction(node, parent);
    this.#inFunction(this.#nameAt(this.#path.length - 1), start, node.end, (count) => {
      for (const each of node.params) this.#visit(each, node);
      if (node.expression) this.#visitCounted(body, node, start, count);
      else this.#visitBody(node, body.body, body.end - 1, count);
    });
  }

  /** V8 has a function that sets the fields of an instance, and one for all that is static. */
  #visitClassBody(body: Node): void {
    const isInitial = (member: Node) => member.type !== 'MethodDefinition';
    const isStatic = (member: Node) => member.static || member.type === 'StaticBlock';
    for (const member of body.body) if (!isInitial(member)) this.#visit(member, body);
    for (const wantsStatic of [false, true]) {
      const members = body.body.filter((member: Node) => isInitial(member) && isStatic(member) === wantsStatic);
      if (members.length === 0) continue;
      const last = members.at(-1);
      const name = wantsStatic ? '<static_initializer>' : '<instance_members_initializer>';
      this.#inFunction(name, members[0].start, last.end - Number(this.#text[last.end - 1] === ';'), (count) => {
        this.#insert(body.start + 1, wantsStatic ? `static{${count}}` : `#$counted=${count};`);
        for (const member of members) this.#visit(member, body);
      });
    }
  }

  /** A call is counted in its arguments, so that it keeps its receiver. */
  #visitOptional(node: Node): void {
    const { object = node.callee, property, arguments: list = [], end } = node;
    const counter = this.#counter(this.#tokenAfter(object.end), end);
    if (property !== undefined) this.#insert(object.start, `${COUNTERS}.ifPresent(`);
    this.#visit(object, node);
    const opening = this.#tokenAfter(this.#tokenAfter(object.end) + 2) + 1;
    if (property !== undefined) this.#insert(object.end, `,${counter})`);
    else this.#insert(opening, `...(${COUNTERS}[${counter}]++,[]),`);
    for (const each of [property ?? [], list].flat()) this.#visit(each, node);
  }

  #visitParts(node: Node, parent: Node): void {
    const { type, start, end } = node;
    const visitAll = (...parts: (Node | null | undefined)[]) => {
      for (const part of parts) if (part) this.#visit(part, node);
    };
    if (isFunction(node)) this.#visitFunction(node, parent);
    else if (type === 'ClassBody') this.#visitClassBody(node);
    else if (type === 'BlockStatement' || type === 'StaticBlock') this.#visitList(node, node.body);
    else if (type === 'IfStatement' || type === 'ConditionalExpression') {
      const { test, consequent, alternate } = node;
      const isIf = type === 'IfStatement';
      visitAll(test);
      this.#visitCounted(consequent, node, isIf ? consequent.start : this.#tokenAfter(test.end));
      if (alternate) this.#visitCounted(alternate, node, isIf ? consequent.end : this.#tokenAfter(consequent.end));
    } else if (type === 'LogicalExpression') {
      visitAll(node.left);
      this.#visitCounted(node.right, node, this.#tokenAfter(node.left.end));
    } else if (/^(While|DoWhile|For)/.test(type)) {
      visitAll(node.init, node.test, node.update, node.left, node.right);
      this.#visitCounted(node.body, node, node.body.start);
    } else if (type === 'SwitchCase') {
      visitAll(node.test);
      this.#insert(node.consequent[0]?.start ?? end, this.#statement(this.#count(start, end)));
      this.#visitList(node, node.consequent);
    } else if (type === 'CatchClause') {
      visitAll(node.param);
      this.#visitCounted(node.body, node, start);
    } else if (type === 'TryStatement') {
      visitAll(node.block, node.handler);
      if (node.finalizer) this.#visitCounted(node.finalizer, node, this.#tokenAfter((node.handler ?? node.block).end));
    } else if (type === 'AwaitExpression' || (type === 'YieldExpression' && !node.delegate)) {
      this.#insert(start, `${COUNTERS}.after(`);
      visitAll(node.argument);
      const next = this.#tokenAfter(end);
      this.#insert(end, `,${this.#counter(this.#text[next] === ';' ? next + 1 : end)})`);
    } else if (node.optional) this.#visitOptional(node);
    else for (const child of childrenOf(node)) visitAll(child);
  }

  #visit(node: Node, parent: Node): void {
    this.#path.push(node);
    this.#visitParts(node, parent);
    this.#path.pop();
    // What follows on the next line could otherwise go on from a parenthesis that was added.
    const isOpen = this.insertions.at(-1)?.[0] === node.end && ENDS_WITH_SEMICOLON.test(node.type);
    if (isOpen && parent.init !== node && this.#text[node.end - 1] !== ';') this.#insert(node.end, ';');
  }
}

/** Undefined if the text cannot be parsed. Text that `isOneFunction` must stay so, and its top level is not counted. */
export function addCounters(text: string, isOneFunction: boolean, check: CheckLimits): Counted | undefined {
  const program = parseProgram(text, check);
  if (program === undefined) return undefined;
  const { ranges, names, insertions } = new Counting(text, program, isOneFunction);
  let copied = 0;
  let code = '';
  for (const [position, added] of insertions.sort((a, b) => a[0] - b[0])) {
    code += text.slice(copied, position) + added;
    copied = position;
  }
  return { code: code + text.slice(copied), ranges, names };
}
