/** The builds that carry everything inside their JavaScript. See `runtime/embedded`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import { ROOT } from '../paths.ts';

export type Platform = 'node' | 'web';

/** The CommonJS form of this package is plain JavaScript. Its ES module has to be initialised asynchronously. */
export const PACKAGE_ALIASES = { 'cjs-module-lexer': join(ROOT, 'node_modules/cjs-module-lexer/lexer.js') };

const substitutes = (platform: Platform): Plugin => ({
  name: 'substitutes',
  setup(build) {
    build.onResolve({ filter: /^#(platform|sandbox)\// }, ({ path: id }) => {
      const file = `${id.split('/')[1]}.ts`;
      const folders = [
        'runtime/embedded',
        id.startsWith('#sandbox') ? 'runtime/sandbox' : `runtime/platform/${platform}`,
      ];
      const path = folders.map((folder) => join(ROOT, folder, file)).find(existsSync);
      return path === undefined ? { errors: [{ text: `There is no ${folders[1]}/${file}` }] } : { path };
    });
  },
});

export const optionsFor = (platform: Platform, entry: string, ...plugins: Plugin[]) =>
  ({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    platform: platform === 'web' ? 'browser' : 'node',
    mainFields: ['module', 'main'],
    target: 'es2022',
    bundle: true,
    write: false,
    metafile: true,
    legalComments: 'none',
    logLevel: 'silent',
    logOverride: { 'import-is-undefined': 'error' },
    alias: PACKAGE_ALIASES,
    plugins: [...plugins, substitutes(platform)],
  }) satisfies BuildOptions;
