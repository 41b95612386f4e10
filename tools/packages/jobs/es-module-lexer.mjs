import { init, parse } from 'es-module-lexer';

await (typeof init === 'function' ? init() : init);
const source = `import a, { b } from './x.js' with { type: 'json' }; export const c = /'/.test(\`\${import('y')}\`); export { a as default };`;
console.log(JSON.stringify(parse(source.repeat(2))));
