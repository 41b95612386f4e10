/** The names that each kind of scope declares. */
import { childrenOf, isTypeOnly, type Node } from './tree.ts';

const FUNCTION = /^(FunctionDeclaration|(Arrow)?FunctionExpression)$/;
const HOLDS_NO_VAR = /Expression$|^(Function|Class|TSModule)Declaration$/;

export function namesBoundBy(node: Node | null): string[] {
  if (node === null) return [];
  if (node.type === 'Identifier') return [node.name];
  if (node.id) return namesBoundBy(node.id);
  switch (node.type) {
    case 'VariableDeclaration':
    case 'ArrayPattern':
    case 'ObjectPattern':
      return (node.declarations ?? node.elements ?? node.properties).flatMap(namesBoundBy);
    case 'Property':
    case 'AssignmentPattern':
    case 'RestElement':
    case 'TSParameterProperty':
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return namesBoundBy(node.value ?? node.left ?? node.argument ?? node.parameter ?? node.declaration ?? null);
    default:
      return [];
  }
}

const declaredAmong = (statements: Node[]): string[] =>
  statements.filter((each) => each.type.endsWith('Declaration') && !isTypeOnly(each)).flatMap(namesBoundBy);

function hoistedFrom(node: Node, onStep: () => void): string[] {
  onStep();
  if (node.type === 'VariableDeclaration') return node.kind === 'var' && !node.declare ? namesBoundBy(node) : [];
  return HOLDS_NO_VAR.test(node.type) ? [] : childrenOf(node).flatMap((child) => hoistedFrom(child, onStep));
}

/** Nothing, for a node that opens no scope. */
export function namesDeclaredIn(node: Node, onStep: () => void): string[] {
  if (FUNCTION.test(node.type))
    return [...namesBoundBy(node.id), ...node.params.flatMap(namesBoundBy), ...hoistedFrom(node.body, onStep)];
  switch (node.type) {
    case 'TSModuleBlock':
    case 'StaticBlock':
      return [...declaredAmong(node.body), ...hoistedFrom(node, onStep)];
    case 'BlockStatement':
      return declaredAmong(node.body);
    case 'SwitchStatement':
      return declaredAmong(node.cases.flatMap((each: Node) => each.consequent));
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
      return declaredAmong([node.init ?? node.left ?? node]);
    case 'CatchClause':
    case 'ClassExpression':
      return namesBoundBy(node.param ?? node.id ?? null);
    default:
      return [];
  }
}
