/** The licences of all the code in `dist` that is not ours, found from what the bundlers read. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import rollupConfig from '../../rollup.config.mjs';
import { bundleVendor } from '../js2c/vendor.ts';
import { DIST, ROOT } from '../paths.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
/** The engine comes from this package's binary. Its licence file covers QuickJS too. */
const ENGINE = 'node_modules/@jitl/quickjs-wasmfile-release-sync';

function vendorInputs(): string[] {
  const paths = readdirSync(join(ROOT, 'lib/vendor')).map((name) => join(ROOT, 'lib/vendor', name));
  return paths.flatMap((path) => bundleVendor(path, readFileSync(path, 'utf8')).inputs);
}

function bundleInputs(): string[] {
  const entryPoints = rollupConfig.flatMap(({ input }) =>
    typeof input === 'string' ? input : Object.values<string>(input),
  );
  const options = {
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    outdir: DIST,
    logLevel: 'error',
  } as const;
  // The command line's bundles load one another by their names in `dist`.
  const external = ['./cli-thread.cjs', './compare.cjs'];
  return Object.keys(
    buildSync({ ...options, external, absWorkingDir: ROOT, entryPoints, format: 'esm' }).metafile.inputs,
  );
}

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

/** Some packages are published with their dependencies already inside, where no bundler sees them. */
function withDependencies(folder: string): string[] {
  const names = Object.keys(manifestOf(folder).dependencies ?? {});
  const places = (name: string) => [`${folder}/node_modules/${name}`, `node_modules/${name}`];
  const found = names.flatMap((name) => places(name).find((place) => existsSync(join(ROOT, place))) ?? []);
  return [folder, ...found.flatMap(withDependencies)];
}

function noticeOf(folder: string): string {
  const { name, version, license } = manifestOf(folder);
  const files = readdirSync(join(ROOT, folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  const texts = files.map((file) => readFileSync(join(ROOT, folder, file), 'utf8').trim());
  return [`${'='.repeat(80)}\n${name} ${version} (${license})`, ...texts].join('\n\n');
}

export function writeNotices(embeddedFiles: string[]): void {
  const folders = [ENGINE, ...embeddedFiles, ...bundleInputs(), ...vendorInputs()].flatMap(
    (file) => PACKAGE_FOLDER.exec(file) ?? [],
  );
  const notices = [...new Set([...new Set(folders)].flatMap(withDependencies).map(noticeOf))].sort();
  const others = readFileSync(new URL('other-notices.txt', import.meta.url), 'utf8').trim();
  const text = ["minirt's files in this folder are built from the following software.", ...notices, others].join(
    '\n\n',
  );
  writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), `${text}\n`);
}
