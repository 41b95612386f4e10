/**
 * Rewrites a module's uses of built-ins to private keys, so that `lib` is written in plain JavaScript and still works
 * when a script patches a prototype or a global. `lib/internal/bootstrap/primordials.js` explains the other half.
 */
import type { AnyNode, Expression, MemberExpression, Program } from 'acorn';
import { ancestor, simple } from 'acorn-walk';
import { KEY_PREFIX } from '../../runtime/code/library.ts';
import { type Intrinsics, ITERATE } from './intrinsics.ts';
import { SourceError } from './source-error.ts';

const nameOf = (member: MemberExpression): string =>
  !member.computed && member.property.type === 'Identifier' ? member.property.name : '';

/** A bundled package may declare a name of its own that a built-in also has. Such a name is left as it is. */
export function withoutHiddenGlobals(program: Program, intrinsics: Intrinsics): Intrinsics {
  const globals = { ...intrinsics.globals };
  simple(program, {
    Pattern(node) {
      if (node.type === 'Identifier') delete globals[node.name];
    },
  });
  return { ...intrinsics, globals };
}

export function harden(source: string, program: Program, { globals, methods, prototypeMembers }: Intrinsics): string {
  const insertions: [position: number, text: string, replacedLength?: number][] = [];
  const isGlobal = (node: AnyNode): node is AnyNode & { name: string } =>
    node.type === 'Identifier' && Object.hasOwn(globals, node.name);
  const iterateSafely = (node: Expression | null | undefined, itemsToo = false) => {
    if (node) insertions.unshift([node.start, ` ${KEY_PREFIX}${ITERATE}(`], [node.end, itemsToo ? ', true)' : ')']);
  };
  const isProtected = (member: MemberExpression, parent: AnyNode): boolean => {
    const { object } = member;
    const name = nameOf(member);
    if (object.type === 'Super' || (parent.type === 'AssignmentExpression' && parent.left === member)) return false;
    if (isGlobal(object)) return globals[object.name]?.includes(name) === true;
    if (object.type === 'MemberExpression' && isGlobal(object.object) && nameOf(object) === 'prototype') {
      return methods.includes(name) || prototypeMembers.includes(name);
    }
    return parent.type === 'CallExpression' && parent.callee === member && methods.includes(name);
  };

  ancestor(program, {
    Identifier(node, _, ancestors) {
      if (!isGlobal(node)) return;
      const parent = ancestors.at(-2) as AnyNode;
      const isShorthand = parent.type === 'Property' && parent.shorthand;
      insertions.push([node.start, isShorthand ? `${node.name}: ${KEY_PREFIX}` : KEY_PREFIX]);
    },
    Pattern(node) {
      if (isGlobal(node)) throw new SourceError(`'${node.name}' hides the built-in of that name`, node);
    },
    MemberExpression(node, _, ancestors) {
      if (isProtected(node, ancestors.at(-2) as AnyNode)) insertions.push([node.property.start, KEY_PREFIX]);
    },
    // The engine joins a template with whatever `String.prototype.concat` is at the time.
    TemplateLiteral({ quasis }, _, ancestors) {
      const parent = ancestors.at(-2) as AnyNode;
      if (parent.type === 'TaggedTemplateExpression') return;
      for (const [index, { start, end, tail }] of quasis.entries()) {
        const isKept = index === 0 || end > start;
        if (index > 0) insertions.push([start - 1, isKept ? '),`' : ')', 1]);
        const opening = index === 0 ? `.${KEY_PREFIX}concat((` : ',(';
        if (!tail) insertions.push([end, `${isKept ? '`' : ''}${opening}`, 2]);
        else if (index > 0) insertions.push([end, isKept ? '`)' : ')', 1]);
      }
    },
    CallExpression({ callee, arguments: [first] }) {
      const name = source.slice(callee.start, callee.end);
      if ((name === 'Array.from' || name === 'Object.fromEntries') && first?.type !== 'SpreadElement')
        iterateSafely(first);
    },
    ForOfStatement(node) {
      const item = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
      if (!node.await) iterateSafely(node.right, item?.type === 'ArrayPattern');
    },
    SpreadElement(node, _, ancestors) {
      if (ancestors.at(-2)?.type !== 'ObjectExpression') iterateSafely(node.argument);
    },
    NewExpression({ callee, arguments: [items] }) {
      const isCollection = isGlobal(callee) && /^(Weak)?(Map|Set)$/.test(callee.name);
      if (isCollection && items?.type !== 'SpreadElement') iterateSafely(items);
    },
    VariableDeclarator(node) {
      if (node.id.type === 'ArrayPattern') iterateSafely(node.init);
    },
  });

  let copied = 0;
  let result = '';
  for (const [position, text, replacedLength = 0] of insertions.sort((a, b) => a[0] - b[0])) {
    result += source.slice(copied, position) + text;
    copied = position + replacedLength;
  }
  return result + source.slice(copied);
}
