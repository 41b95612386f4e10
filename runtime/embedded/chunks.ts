import type * as node from '../platform/node/chunks.ts';

// The bundler turns each `require` into a function that runs the module on first use.
const CHUNKS = {
  commonjs: () => require('../syntax/commonjs.ts'),
  compiler: () => require('../engine/compiler/index.ts'),
  debugger: () => require('../engine/debugger/index.ts'),
  profiler: () => require('../engine/profiler/index.ts'),
  regexp: () => require('../engine/regexp/compile.ts'),
  typescript: () => require('../syntax/typescript.ts'),
  webassembly: () => require('../webassembly/index.ts'),
};

export const loadChunk: typeof node.loadChunk = (name) => CHUNKS[name]();
