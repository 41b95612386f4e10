const { ESLint } = require('eslint');

const rules = { 'no-unused-vars': 2, 'prefer-const': 2, eqeqeq: 1, 'no-undef': 2 };
const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: { rules }, fix: true });
eslint
  .lintText('let a = 1, unused; let b = 2;\nif (a == b) missing();\n')
  .then(([{ messages, output }]) => console.log(messages, output));
