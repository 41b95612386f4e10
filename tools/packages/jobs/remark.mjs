import { remark } from 'remark';

const demote = () => (tree) => {
  for (const node of tree.children) if (node.type === 'heading') node.depth++;
};
console.log(
  `${await remark().use(demote).process('Title\n=====\n\n+ one &copy;\n+ __two__\n\n> [link](<a b> "t")\n\n    code')}`,
);
