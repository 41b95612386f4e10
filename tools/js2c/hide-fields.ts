import { type AnyNode, parse } from 'acorn';
import { full } from 'acorn-walk';

/**
 * Turns a bundle's fields that start with an underscore into symbols, which `JSON.stringify` and `Object.keys` pass
 * over. The bundle exports them by name, as `fields`.
 */
export function hideFields(bundle: string): string {
  const names = new Set([...bundle.matchAll(/\.(_[a-z]\w+) = /g)].map(([, name]) => name));
  const changes: [start: number, end: number, text: string][] = [];
  const hiddenName = (node: AnyNode | null | undefined) =>
    node?.type === 'Identifier' && names.has(node.name) ? node.name : undefined;
  full(parse(bundle, { ecmaVersion: 'latest' }), (node) => {
    if (node.type === 'MemberExpression' && !node.computed && hiddenName(node.property)) {
      changes.push([node.property.start - 1, node.end, `[$${hiddenName(node.property)}]`]);
    } else if ((node.type === 'Property' || node.type === 'MethodDefinition') && hiddenName(node.key)) {
      changes.push([node.key.start, node.key.end, `[$${hiddenName(node.key)}]`]);
    } else if (node.type === 'TemplateLiteral' && names.has(node.quasis[0]?.value.raw)) {
      changes.push([node.start, node.end, `$${node.quasis[0]?.value.raw}`]);
    }
  });
  const body = changes
    .sort((a, b) => b[0] - a[0])
    .reduce((code, [start, end, text]) => code.slice(0, start) + text + code.slice(end), bundle);
  const each = (make: (name: string | undefined) => string) => [...names].map(make).join(', ');
  return `const ${each((name) => `$${name} = Symbol('${name}')`)};
    ${body}
    module.exports = { ...module.exports, fields: { ${each((name) => `${name}: $${name}`)} } };`;
}
