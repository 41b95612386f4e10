/**
 * Writes JavaScript for the TypeScript that means something at run time: enums, namespaces, parameter properties,
 * `import =`, `export =` and `<T>value`. It adds no line break, so only columns move.
 */
import type { Edit } from './edits.ts';
import { namesBoundBy, namesDeclaredIn } from './scopes.ts';
import { childrenOf, isTypeOnly, type Node, needsGrouping, Unsupported } from './tree.ts';

/** An enum or a namespace, which any number of declarations may add to. */
interface Container {
  members: Set<string>;
  inner: Map<string, Container>;
}

interface Scope {
  outer: Scope | undefined;
  locals: Set<string>;
  /** The other names that it has, which are properties of the object that `parameter` holds. */
  members?: Set<string>;
  parameter?: string;
}

const CONTAINER = /^TS(Enum|Module)Declaration$/;
const isExported = (statement: Node): boolean => statement.type === 'ExportNamedDeclaration' || statement.isExport;
const declarationOf = (statement: Node): Node => statement.declaration ?? statement;
const memberName = ({ id }: Node): string => id.name ?? id.value ?? id.quasis[0].value.cooked;
const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);

class Transformer {
  readonly edits: Edit[] = [];
  readonly #source: string;
  readonly #onStep: () => void;
  /** Starts the names that are added, and is nowhere in the source. */
  readonly #unique: string;
  readonly #containers = new Map<Node, Container>();
  #scope: Scope | undefined;
  #names = 0;

  constructor(source: string, onStep: () => void) {
    this.#source = source;
    this.#onStep = onStep;
    const taken = new Set(source.match(/\$ts\d+_/g));
    let serial = 0;
    while (taken.has(`$ts${serial}_`)) serial++;
    this.#unique = `$ts${serial}_`;
  }

  #replace(start: number, end: number, text: string): void {
    this.edits.push({ start, end, text });
  }

  #insert(at: number, text: string): void {
    this.#replace(at, at, text);
  }

  #within(scope: Omit<Scope, 'outer'>, work: () => void): void {
    const outer = this.#scope;
    this.#scope = { ...scope, outer };
    work();
    this.#scope = outer;
  }

  #ownerOf(name: string): string | undefined {
    for (let scope = this.#scope; scope !== undefined && !scope.locals.has(name); scope = scope.outer) {
      this.#onStep();
      if (scope.members?.has(name)) return scope.parameter;
    }
    return undefined;
  }

  /** A member is in scope in every declaration of its container, even an earlier one, so all are noted first. */
  #noteContainers(statements: Node[], owner?: Container): void {
    const unexported = new Map<string, Container>();
    for (const statement of statements) {
      const node = declarationOf(statement);
      const exporter = isExported(statement) ? owner : undefined;
      if (node.declare || !isTypeOnly(node)) for (const name of namesBoundBy(node)) exporter?.members.add(name);
      if (!CONTAINER.test(node.type) || this.#containers.has(node) || !node.id.name) continue;
      const known = exporter?.inner ?? unexported;
      const container = known.get(node.id.name) ?? { members: new Set<string>(), inner: new Map() };
      known.set(node.id.name, container);
      this.#containers.set(node, container);
      if (node.members) for (const member of node.members) container.members.add(memberName(member));
      else this.#noteContainers(statementsOf(node), container);
    }
  }

  #visitStatements(statements: Node[], keyword: 'var' | 'let', exporter?: string): void {
    this.#noteContainers(statements);
    const declared = new Set<string>();
    for (const statement of statements) {
      if (isTypeOnly(statement)) continue;
      const node = declarationOf(statement);
      const owner = isExported(statement) ? exporter : undefined;
      const isNew = !declared.has(node.id?.name);
      if (node.id) declared.add(node.id.name);
      if (CONTAINER.test(node.type)) {
        const { name } = node.id;
        const exporting = isExported(statement) && owner === undefined ? 'export ' : '';
        const value = owner === undefined ? '{}' : `${owner}.${name} ??= {}`;
        this.#container(node, statement.start, isNew ? `${exporting}${keyword} ${name} = ${value}; ` : '');
      } else if (node.type === 'TSImportEqualsDeclaration') this.#alias(node, statement, owner);
      else if (owner !== undefined) this.#exportFromNamespace(node, statement, owner);
      else this.visit(statement);
    }
  }

  #container(node: Node, start: number, declaration: string): void {
    if (this.#source.startsWith('module', node.start) && node.start !== node.id.start)
      throw new Unsupported('`module` keyword is not supported. Use `namespace` instead.', node);
    const parameter = `${this.#unique}${this.#names++}`;
    const { members } = this.#containers.get(node) as Container;
    const opening = `${declaration}void function (${parameter}) {`;
    if (node.members) {
      this.#within({ locals: new Set(), members, parameter }, () => this.#enum(node, start, opening, parameter));
    } else {
      const isDotted = node.body.type === node.type;
      const statements = statementsOf(node);
      const locals = new Set(isDotted ? [node.body.id.name] : namesDeclaredIn(node.body, this.#onStep));
      for (const statement of statements.filter(isExported))
        if (statement.declaration?.declarations) for (const name of namesBoundBy(statement)) locals.delete(name);
      this.#replace(start, node.body.start + Number(!isDotted), opening);
      this.#within({ locals, members, parameter }, () => this.#visitStatements(statements, 'let', parameter));
      if (isDotted) this.#insert(node.end, '}');
    }
    this.#insert(node.end, `(${node.id.name});`);
  }

  /** Members get their values as the code runs, so no constant expression has to be understood here. */
  #enum(node: Node, start: number, opening: string, object: string): void {
    const [last, add] = [`${object}last`, `${object}add`];
    const adder = `(name, value = ${last} + 1) => { ${object}[name] = ${last} = value; if (typeof value !== "string") ${object}[value] = name; }`;
    let [from, text] = [start, `${opening} let ${last} = -1; const ${add} = ${adder};`];
    for (const member of node.members) {
      const { initializer } = member;
      this.#replace(from, member.start, text);
      this.#replace(member.start, initializer?.start ?? member.end, ` ${add}(${quoted(memberName(member))}, `);
      if (initializer) this.visit(initializer);
      [from, text] = [member.end, ');'];
    }
    this.#replace(from, node.end, `${text} }`);
  }

  #exportFromNamespace(node: Node, statement: Node, owner: string): void {
    if (node.type === 'VariableDeclaration') {
      // Each name becomes a property, which turns the declarators into assignments.
      this.#replace(statement.start, node.declarations[0].start, 'void 0, ');
      this.visit(node);
      this.#insert(node.end, ';');
      return;
    }
    if (!node.id) throw new Unsupported('A namespace can export only declarations', statement);
    this.#replace(statement.start, node.start, '');
    this.visit(node);
    this.#insert(node.end, ` ${owner}.${node.id.name} = ${node.id.name};`);
  }

  #alias({ id, moduleReference }: Node, statement: Node, owner: string | undefined): void {
    const exporting = isExported(statement) && owner === undefined ? 'export ' : '';
    const property = owner === undefined ? '' : `${owner}.${id.name} = `;
    this.#replace(statement.start, moduleReference.start, `${exporting}const ${id.name} = ${property}`);
    this.visit(moduleReference);
    this.#insert(statement.end, ';');
  }

  #parameterProperties({ body, superClass }: Node): void {
    const code = body.body.find((member: Node) => member.kind === 'constructor' && member.value.body)?.value;
    const names: string[] = (code?.params ?? []).filter((each: Node) => each.parameter).flatMap(namesBoundBy);
    if (names.length === 0) return;
    this.#insert(body.start + 1, names.map((name) => ` ${name};`).join(''));
    const assignments = names.map((name) => `this.${name} = ${name}`).join(', ');
    if (!superClass) this.#insert(code.body.start + 1, ` ${assignments};`);
    else this.#afterSuper(code.body, assignments);
  }

  #afterSuper(node: Node, assignments: string): void {
    this.#onStep();
    if (node.callee?.type === 'Super') {
      this.#insert(node.start, '[');
      this.#insert(node.end, `, ${assignments}][0]`);
    } else if (node.type === 'ExpressionStatement' && node.expression.callee?.type === 'Super')
      this.#insert(node.expression.end, `, ${assignments}`);
    else if (node.type !== 'ClassBody') for (const child of childrenOf(node)) this.#afterSuper(child, assignments);
  }

  visit(node: Node): void {
    this.#onStep();
    if (isTypeOnly(node)) return;
    // Outside every enum and namespace, no name can be a member.
    const locals = this.#scope === undefined ? [] : namesDeclaredIn(node, this.#onStep);
    if (locals.length === 0) this.#visitParts(node);
    else this.#within({ locals: new Set(locals) }, () => this.#visitParts(node));
  }

  #visitParts(node: Node): void {
    switch (node.type) {
      case 'Program':
      case 'BlockStatement':
      case 'StaticBlock':
        this.#visitStatements(node.body, node.type === 'Program' ? 'var' : 'let');
        return;
      case 'SwitchCase':
        if (node.test) this.visit(node.test);
        this.#visitStatements(node.consequent, 'let');
        return;
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration':
      case 'TSImportEqualsDeclaration':
        throw new Unsupported('This declaration needs a block around it', node);
      case 'Identifier': {
        const owner = this.#ownerOf(node.name);
        if (owner !== undefined) this.#insert(node.start, `${owner}.`);
        return;
      }
      case 'Property':
        if (node.shorthand && this.#ownerOf(node.key.name) !== undefined)
          this.#insert(node.start, `${node.key.name}: `);
        break;
      case 'ClassDeclaration':
      case 'ClassExpression':
        this.#parameterProperties(node);
        break;
      case 'TSExportAssignment':
        this.#replace(node.start, node.expression.start, 'module.exports = ');
        break;
      case 'TSTypeAssertion':
        this.#replace(node.start, node.expression.start, '(');
        this.visit(node.expression);
        this.#insert(node.end, ')');
        return;
      case 'MetaProperty':
        return;
    }
    if (needsGrouping(node)) {
      this.#insert(node.start, '(');
      this.#insert(node.left.end, ')');
    }
    // These are names, but of no variable.
    const name = node.computed ? undefined : (node.key ?? node.property ?? node.label);
    for (const child of childrenOf(node)) {
      const isName = child === name || (node.type === 'TSQualifiedName' && child === node.right);
      if (!isName) this.visit(child);
    }
  }
}

/** `namespace A.B {}` is `namespace A { export namespace B {} }`. */
function statementsOf({ type, body }: Node): Node[] {
  if (body?.type !== type) return body?.body ?? [];
  return [{ type: 'ExportNamedDeclaration', start: body.start, end: body.end, declaration: body }];
}

export function runtimeEdits(source: string, program: Node, onStep: () => void): Edit[] {
  const transformer = new Transformer(source, onStep);
  transformer.visit(program);
  return transformer.edits;
}
