import { importInTree, requireInTree, show, write } from './fixtures/tree.js';

const line = 'Number(/:(\\d+):\\d+\\)?$/m.exec(new Error().stack)[1])';
write({
  'bom.cjs': `\ufeff// é\r\nmodule.exports = [${line}, \`a\r\nb\`];`,
  'bom.mjs': `\ufeff// é\r\nexport default [${line}, \`a\r\nb\`];`,
  'bom.ts': `\ufefftype T = 'é😀';\r\nexport default [${line} as number];`,
  'hashbang.cjs': `#!/usr/bin/env node\r\nmodule.exports = ${line};`,
  'hashbang.mjs': `#!/usr/bin/env node\r\nexport default ${line};`,
  'hashbang.cts': `#!/usr/bin/env node\r\nmodule.exports = ${line} as number;`,
  'both.cjs': '\ufeff#!/usr/bin/env node\nmodule.exports = 1;',
  'both.js': '\ufeff#!/usr/bin/env node\nmodule.exports = 1;',
  'required.cjs': '\ufeff#!/usr/bin/env node\nmodule.exports = 1;',
  'both.mjs': '\ufeff#!/usr/bin/env node\nexport default 1;',
  'both.mts': '\ufeff#!/usr/bin/env node\nexport default 1 as number;',
  'comment.cjs': 'module.exports = 1; // no line break',
  'empty.mjs': '',
  'nul.cjs': 'module.exports = "a\0b".length;',
  'Mes documents/été 100%.mjs': 'export default import.meta.filename;',
});
const names = [
  'bom.cjs',
  'bom.mjs',
  'bom.ts',
  'hashbang.cjs',
  'hashbang.mjs',
  'hashbang.cts',
  'both.cjs',
  'both.js',
  'both.mjs',
  'both.mts',
  'comment.cjs',
  'empty.mjs',
  'nul.cjs',
];
for (const name of [...names, 'Mes documents/été 100%.mjs']) {
  await show(name, async () => (await importInTree(`./${encodeURI(name)}`)).default);
}
await show('required', () => requireInTree('./required.cjs'));
