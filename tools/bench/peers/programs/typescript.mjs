// Compiles 60 KB of TypeScript.
import ts from 'typescript';
import source from '../node_modules/zod/src/v3/types.ts' with { type: 'text' };

const code = source.slice(0, source.indexOf('\nexport ', 60_000));
const compilerOptions = { target: ts.ScriptTarget.ES2017, module: ts.ModuleKind.CommonJS };

export default () => ts.transpileModule(code, { compilerOptions }).outputText;
