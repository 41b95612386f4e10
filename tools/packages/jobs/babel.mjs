import { transformAsync } from '@babel/core';

const powerToCall = ({ template }) => ({
  visitor: {
    BinaryExpression(path) {
      if (path.node.operator === '**')
        path.replaceWith(template.expression.ast`Math.pow(${path.node.left}, ${path.node.right})`);
    },
    FunctionDeclaration: (path) => path.scope.rename('x', 'value'),
  },
});
const options = { plugins: [powerToCall], configFile: false, babelrc: false, sourceMaps: true };
const { code, map } = await transformAsync('export function cube(x) { /* volume */ return x ** 3; }', options);
console.log(code, map.mappings);
