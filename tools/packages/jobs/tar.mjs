import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { create, extract, list } from 'tar';

const folder = mkdtempSync(`${tmpdir()}/job-`);
const file = `${folder}/semver.tgz`;
await create({ file, gzip: true, portable: true, cwd: `${import.meta.dirname}/../node_modules/semver` }, [
  'classes',
  'index.js',
]);
const sizes = [];
await list({ file, onReadEntry: ({ path, size }) => sizes.push(`${path} ${size}`) });
await extract({ file, cwd: folder, preserveOwner: false });
console.log(sizes.sort(), readdirSync(folder, { recursive: true }).sort());
rmSync(folder, { recursive: true });
