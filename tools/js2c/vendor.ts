import { buildSync, transformSync } from 'esbuild';
import { hideFields } from './hide-fields.ts';

/** An edit that no longer matches fails the build, so an upgrade of a package cannot drop one unnoticed. */
function applyEdits(entry: string, bundle: string): string {
  return [...entry.matchAll(/^\/\/ edit: \/(.+?)\/ =>(?: (.*))?$/gm)].reduce(
    (code, [, source = '', replacement = '']) => {
      const pattern = new RegExp(source, 'g');
      if (code.search(pattern) < 0) throw new Error(`the edit /${source}/ matches nothing`);
      return code.replace(pattern, replacement);
    },
    bundle,
  );
}

/**
 * A file in `lib/vendor` is the entry of a bundle of npm packages. What they require of Node's modules stays a
 * `require`, answered by `lib`. So does any id that the entry lists in a `// alias: package-name=lib/id` comment.
 * `// omit: path` leaves a file of a package out, and `// edit: /pattern/ => text` changes the bundle.
 * `// hide fields` keeps the fields that start with an underscore from scripts.
 */
export function bundleVendor(path: string, entry: string): { code: string; inputs: string[] } {
  const alias = Object.fromEntries(
    [...entry.matchAll(/^\/\/ alias: (\S+)=(\S+)$/gm)].map(([, from, to]) => [from, to]),
  );
  const { outputFiles, metafile } = buildSync({
    entryPoints: [path],
    bundle: true,
    write: false,
    metafile: true,
    format: 'cjs',
    platform: 'node',
    target: 'es2022',
    alias,
    external: ['internal/*', ...[...entry.matchAll(/^\/\/ omit: (\S+)$/gm)].map(([, file]) => `*${file}`)],
    legalComments: 'none',
    logOverride: { 'commonjs-variable-in-esm': 'silent' },
  });
  const bundle = applyEdits(entry, (outputFiles[0]?.text ?? '').replace(/require\("node:/g, 'require("'));
  const { code } = transformSync(/^\/\/ hide fields$/m.test(entry) ? hideFields(bundle) : bundle, {
    target: 'es2022',
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  });
  return { code, inputs: Object.keys(metafile.inputs) };
}
