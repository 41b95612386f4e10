/** Programs are trees of text, so that a failing one can be made smaller a part at a time. */
export interface Tree {
  kind: 'statement' | 'expression' | 'fixed';
  parts: Part[];
}
export type Part = Tree | string;

const builder =
  (kind: Tree['kind']) =>
  (text: TemplateStringsArray, ...values: (Part | Part[] | number)[]): Tree => {
    const parts: Part[] = [text[0] as string];
    values.forEach((value, index) => {
      if (Array.isArray(value)) parts.push(...value);
      else parts.push(typeof value === 'number' ? String(value) : value);
      parts.push(text[index + 1] as string);
    });
    return { kind, parts };
  };

export const statement = builder('statement');
export const expression = builder('expression');
/** A part that only makes sense where it is, such as a parameter list. */
export const fixed = builder('fixed');

export const separated = (parts: Part[], separator = ', '): Part[] =>
  parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part]));

export function print(part: Part): string {
  if (typeof part === 'string') return part;
  let text = '';
  for (const child of part.parts) text += print(child);
  return part.kind === 'statement' && text !== '' ? `${text}\n` : text;
}

/** The nearest trees of a kind below this one. */
const nearest = (tree: Tree, kind: Tree['kind']): Tree[] =>
  tree.parts.flatMap((part) => (typeof part === 'string' ? [] : part.kind === kind ? [part] : nearest(part, kind)));

/** Drops and unwraps parts of the tree, in place, for as long as `stillFails` holds of its text. */
export async function shrink(root: Tree, stillFails: (text: string) => Promise<boolean>): Promise<void> {
  async function visit(tree: Tree): Promise<void> {
    if (tree.kind !== 'fixed') {
      const original = tree.parts;
      const { length } = print(tree);
      const inner = nearest(tree, tree.kind);
      const candidates = tree.kind === 'statement' ? [[], inner] : [['0'], ...inner.map((part) => [part])];
      for (const parts of candidates) {
        tree.parts = parts;
        if (print(tree).trim().length < length - 1 && (await stillFails(print(root)))) break;
        tree.parts = original;
      }
    }
    for (const part of tree.parts) if (typeof part !== 'string') await visit(part);
  }
  for (let before = ''; before !== print(root); ) {
    before = print(root);
    await visit(root);
  }
}
