/** Replaces the types in TypeScript with spaces, which leaves JavaScript with every position unchanged. */

import { isTypeOnly, type Node, needsGrouping, TYPE_FIELDS, Unsupported } from './tree.ts';

const ERASED = /^TS(?!Enum|Module|ImportEquals|ExportAssignment|ExternalModule|QualifiedName|TypeAssertion)/;
const MODIFIER = /^(public|private|protected|readonly|override|abstract|declare)$/;
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//y;
const WORD = /[\w$]+/y;
const VISIBLE = /[^\n\r\t\u2028\u2029]+/g;
const LINE_BREAK = /[\n\r\u2028\u2029]/;
/** What would carry on the previous line, were there no semicolon between them. */
const CONTINUATION = /[([`+\-/*]/;

const NOT_ERASABLE: Record<string, string> = {
  TSEnumDeclaration: 'TypeScript enum is not supported in strip-only mode',
  TSModuleDeclaration: 'TypeScript namespace declaration is not supported in strip-only mode',
  TSParameterProperty: 'TypeScript parameter property is not supported in strip-only mode',
  TSImportEqualsDeclaration: 'TypeScript import equals declaration is not supported in strip-only mode',
  TSExportAssignment: 'TypeScript export assignment is not supported in strip-only mode',
  TSTypeAssertion:
    "The angle-bracket syntax for type assertions, `<T>expr`, is not supported in type strip mode. Instead, use the 'as' syntax: `expr as T`.",
};

class Eraser {
  hasRest = false;
  readonly #source: string;
  readonly #leavesRest: boolean;
  readonly #onStep: () => void;
  readonly #blanks: [start: number, end: number][] = [];
  /** Punctuation that goes into a blanked range, so that what is left still parses the same way. */
  readonly #marks: [at: number, character: string][] = [];

  constructor(source: string, leavesRest: boolean, onStep: () => void) {
    this.#leavesRest = leavesRest;
    this.#onStep = onStep;
    this.#source = source;
  }

  result(): string {
    let blanked = '';
    let done = 0;
    for (const [start, end] of this.#blanks.sort((a, b) => a[0] - b[0])) {
      const from = Math.max(start, done);
      if (end <= from) continue;
      blanked +=
        this.#source.slice(done, from) +
        this.#source.slice(from, end).replace(VISIBLE, (run) => ' '.repeat(run.length));
      done = end;
    }
    blanked += this.#source.slice(done);
    let output = '';
    done = 0;
    for (const [at, character] of this.#marks.sort((a, b) => a[0] - b[0])) {
      if (at < done) continue;
      output += blanked.slice(done, at) + character;
      done = at + 1;
    }
    return output + blanked.slice(done);
  }

  visit(node: Node): void {
    this.#onStep();
    if (isTypeOnly(node)) {
      // The body of an `if` or a loop.
      this.#blank(node.start, node.end, ';');
      return;
    }
    const isErasable = !Object.hasOwn(NOT_ERASABLE, node.type);
    if (!isErasable && !this.#leavesRest) throw new Unsupported(NOT_ERASABLE[node.type] as string, node);
    this.hasRest ||= this.#leavesRest && (!isErasable || needsGrouping(node));
    this.#eraseOwnSyntax(node);
    for (const field in node) {
      const child = node[field];
      if (typeof child !== 'object' || child === null || field === 'implements') continue;
      if (TYPE_FIELDS.has(field)) this.#blank(child.start, child.end);
      else if (field === 'specifiers' || field === 'params') this.#visitCommaList(child);
      else if (Array.isArray(child)) this.#visitList(child);
      else if (typeof child.type === 'string') this.visit(child);
    }
  }

  #blank(start: number, end: number, mark = ''): void {
    this.#blanks.push([start, end]);
    if (mark !== '') this.#marks.push([start, mark]);
  }

  /** Where the first token at or after `position` starts. */
  #skip(position: number): number {
    let at = position;
    for (;;) {
      while (/\s/.test(this.#source[at] ?? '')) at++;
      COMMENT.lastIndex = at;
      if (!COMMENT.test(this.#source)) return at;
      at = COMMENT.lastIndex;
    }
  }

  /** Blanks the token at or after `position` if it is one of `characters`. */
  #blankToken(position: number, characters: string): void {
    const at = this.#skip(position);
    if (characters.includes(this.#source[at] ?? ' ')) this.#blank(at, at + 1);
  }

  #visitList(nodes: (Node | null)[]): void {
    let lacksSemicolon = false;
    for (const node of nodes) {
      if (node === null) continue;
      if (isTypeOnly(node)) {
        this.#blank(node.start, node.end, lacksSemicolon ? ';' : '');
        lacksSemicolon = false;
      } else {
        this.visit(node);
        lacksSemicolon = this.#source[node.end - 1] !== ';';
      }
    }
  }

  #visitCommaList(nodes: Node[]): void {
    for (const node of nodes) {
      if (isTypeOnly(node) || (node.type === 'Identifier' && node.name === 'this')) {
        const end = node.typeAnnotation?.end ?? node.end;
        this.#blank(node.start, end);
        this.#blankToken(end, ',');
      } else this.visit(node);
    }
  }

  #eraseOwnSyntax(node: Node): void {
    switch (node.type) {
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
        this.#blank(node.expression.end, node.end);
        break;
      case 'Identifier':
        // The parser also calls the `a` of `a?.<T>()` optional.
        if (node.optional && !this.#source.startsWith('?.', this.#skip(this.#wordEnd(node.start))))
          this.#blankToken(this.#wordEnd(node.start), '?');
        break;
      case 'ObjectPattern':
      case 'ArrayPattern':
        if (node.optional) this.#blankLast('?', node.typeAnnotation?.start ?? node.end);
        break;
      case 'VariableDeclarator':
        if (node.definite) this.#blankToken(this.#wordEnd(node.id.start), '!');
        break;
      case 'ClassDeclaration':
      case 'ClassExpression':
        this.#eraseClassHead(node);
        break;
      case 'PropertyDefinition':
      case 'MethodDefinition':
        this.#eraseMemberHead(node);
        break;
      case 'TSParameterProperty':
        this.#blankModifiers(node.start, (node.parameter.left ?? node.parameter).start);
        break;
      case 'ArrowFunctionExpression':
        this.#keepArrowOnOneLine(node);
        break;
    }
    if (/(Statement|Declaration|Definition)$/.test(node.type)) this.#keepStatementEnd(node);
  }

  #wordEnd(start: number): number {
    const name = /[\p{ID_Continue}$\\\u200c\u200d]*/uy;
    name.lastIndex = start;
    name.test(this.#source);
    return name.lastIndex;
  }

  #blankLast(character: string, before: number): void {
    const at = this.#source.lastIndexOf(character, before - 1);
    this.#blank(at, at + 1);
  }

  /** A type ends a statement at a line break where the expression before it would run on into the next line. */
  #keepStatementEnd(node: Node): void {
    if (this.#source[node.end - 1] === ';' || !CONTINUATION.test(this.#source[this.#skip(node.end)] ?? '')) return;
    let last: Node | undefined = node;
    while (last !== undefined && !ERASED.test(last.type)) {
      const children: Node[] = Object.values(last).flat();
      last = children.find((child) => child?.end === node.end && typeof child.type === 'string');
    }
    if (last !== undefined) this.#blank(node.end - 1, node.end, ';');
  }

  #eraseClassHead(node: Node): void {
    if (node.abstract) this.#blankModifiers(node.decorators?.at(-1)?.end ?? node.start, node.body.start);
    if (!node.implements?.length) return;
    const before = node.superTypeParameters ?? node.superClass ?? node.typeParameters ?? node.id;
    const start = this.#source.indexOf('implements', this.#skip(before?.end ?? node.start));
    this.#blank(start, node.implements.at(-1).end);
  }

  /** Returns where the first of them was, or -1. */
  #blankModifiers(start: number, end: number): number {
    let first = -1;
    for (let at = this.#skip(start); at < end; ) {
      WORD.lastIndex = at;
      const word = WORD.exec(this.#source)?.[0];
      if (word === undefined || word === 'class') break;
      if (MODIFIER.test(word)) this.#blank(at, at + word.length);
      if (MODIFIER.test(word) && first === -1) first = at;
      at = this.#skip(at + word.length);
    }
    return first;
  }

  #eraseMemberHead(node: Node): void {
    const { key } = node;
    const first = this.#blankModifiers(node.decorators?.at(-1)?.end ?? node.start, key.start);
    // With its modifier gone, `[`, `*` or `in` could continue the field before it.
    const couldContinue = node.computed || node.value?.generator || /^in(stanceof)?$/.test(key.name);
    if (first === node.start && couldContinue && !node.static) this.#blank(first, first + 1, ';');
    const keyEnd = node.computed ? this.#skip(key.end) + 1 : key.end;
    if (node.optional || node.definite) this.#blankToken(keyEnd, '?!');
    // A bare field of one of these names would become a modifier of the next member.
    const isBareModifier = !node.value && !node.computed && /^(get|set|static)$/.test(key.name);
    if (isBareModifier && node.typeAnnotation)
      this.#blank(node.typeAnnotation.start, node.typeAnnotation.start + 1, ';');
  }

  /** No line break may come before `=>`, or after `async`, `return`, `yield` or `throw`, so parentheses move over it. */
  #keepArrowOnOneLine({ typeParameters, returnType, params }: Node): void {
    const open = typeParameters && this.#skip(typeParameters.end);
    if (typeParameters && LINE_BREAK.test(this.#source.slice(typeParameters.start, open))) {
      this.#blank(typeParameters.start, open + 1, '(');
    }
    if (!returnType) return;
    let close = this.#source.lastIndexOf(')', returnType.start);
    if (params.length > 0) {
      const last = params.at(-1);
      close = this.#skip(Math.max(last.end, last.typeAnnotation?.end ?? 0));
      if (this.#source[close] === ',') close = this.#skip(close + 1);
    }
    if (!LINE_BREAK.test(this.#source.slice(close, returnType.end))) return;
    this.#blank(close, returnType.end);
    this.#blank(returnType.end - 1, returnType.end, ')');
  }
}

/** With `leavesRest`, syntax that means something at run time is left for `transform.ts`, and `hasRest` says so. */
export function eraseTypes(source: string, program: Node, leavesRest: boolean, onStep: () => void) {
  const eraser = new Eraser(source, leavesRest, onStep);
  eraser.visit(program);
  return { code: eraser.result(), hasRest: eraser.hasRest };
}
