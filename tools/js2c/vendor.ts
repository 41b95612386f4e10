import { buildSync } from 'esbuild';

/**
 * A file in `lib/vendor` is the entry of a bundle of npm packages. What they require of Node's modules stays a
 * `require`, answered by `lib`. So does any id that the entry lists in a `// alias: package-name=lib/id` comment.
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
    external: ['internal/*'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: 'none',
  });
  const code = (outputFiles[0]?.text ?? '').replace(/require\("node:/g, 'require("');
  return { code, inputs: Object.keys(metafile.inputs) };
}
