/** `npm run record -- NODE SCRIPT...` saves what real Node does with scripts of `test/scripts`. */
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const [node = 'node', ...scripts] = process.argv.slice(2);
for (const script of scripts.filter((path) => !path.endsWith('.txt'))) {
  const { status, stdout } = spawnSync(node, [basename(script)], { cwd: dirname(script), input: '', encoding: 'utf8' });
  writeFileSync(`${script}.node.txt`, `exit ${status}\n${stdout}`);
}
