/** An ESTree node, with TypeScript's additions. */
export interface Node {
  type: string;
  start: number;
  end: number;
  [field: string]: any;
}

export const TYPE_FIELDS: ReadonlySet<string> = new Set([
  'typeAnnotation',
  'returnType',
  'typeParameters',
  'typeArguments',
  'superTypeParameters',
  'superTypeArguments',
]);
const TYPE_DECLARATIONS =
  /^TS(InterfaceDeclaration|TypeAliasDeclaration|DeclareFunction|DeclareMethod|IndexSignature|NamespaceExportDeclaration)$/;

/** Whether a statement or a class member leaves nothing behind. */
export function isTypeOnly(node: Node): boolean {
  if (node.declare || node.importKind === 'type' || node.exportKind === 'type') return true;
  if (node.type.startsWith('Export')) return Boolean(node.declaration) && isTypeOnly(node.declaration);
  if (node.type === 'TSModuleDeclaration')
    return !node.body || (node.body.type === node.type ? isTypeOnly(node.body) : node.body.body.every(isTypeOnly));
  if (node.type === 'MethodDefinition' && !node.value.body) return true;
  return node.abstract ? !node.type.startsWith('Class') : TYPE_DECLARATIONS.test(node.type);
}

/** The children that are not types. */
export function childrenOf(node: Node): Node[] {
  const fields = Object.keys(node).filter((field) => !TYPE_FIELDS.has(field) && field !== 'implements');
  return fields.flatMap((field) => node[field]).filter((child) => typeof child?.type === 'string');
}

/** `a + b as T * c` multiplies the sum, which it would not do with the type merely gone. */
export const needsGrouping = ({ type, left }: Node): boolean =>
  /^(Binary|Logical)Expression$/.test(type) &&
  /^TS(As|Satisfies)Expression$/.test(left.type) &&
  /^(Binary|Logical|TSAs|TSSatisfies)Expression$/.test(left.expression.type);

/** Syntax that cannot be turned into JavaScript in the mode that was asked for. */
export class Unsupported extends Error {
  readonly pos: number;

  constructor(message: string, node: Node) {
    super(message);
    this.pos = node.start;
  }
}
