const child = require('child_process').spawn('sh', ['-c', 'cat; echo oops >&2; exit 3']);
const output = { stdout: '', stderr: '' };
for (const name in output) child[name].on('data', (data) => (output[name] += data));
child.on('spawn', () => console.log('spawn', typeof child.pid));
child.on('close', (code, signal) => console.log(code, signal, child.exitCode, output));
child.stdin.end('héllo');
