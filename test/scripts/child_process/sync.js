const { execFileSync, execSync, spawnSync } = require('child_process');
console.log(execFileSync('cat', { input: Buffer.from([0, 255]) }), execSync('echo hi', { encoding: 'utf8' }));
const { error, signal, status } = spawnSync('sleep', ['30'], { timeout: 20 });
console.log(error.code, signal, status);
try {
  execSync('echo out; echo err >&2; exit 4', { stdio: 'pipe' });
} catch (failure) {
  console.log(failure.message, failure.status, String(failure.stdout));
}
execSync('echo inherited', { stdio: 'inherit' });
