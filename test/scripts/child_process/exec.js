const { promisify } = require('util');
const exec = promisify(require('child_process').exec);
const show = ({ message, code, signal, killed, stdout }) => console.log({ message, code, signal, killed, stdout });
(async () => {
  console.log(await exec('echo $WORD; basename "$PWD"', { env: { ...process.env, WORD: 'hi' }, cwd: 'fixtures' }));
  await exec('echo bad >&2; exit 2').catch(show);
  await exec('exec sleep 30', { timeout: 20 }).catch(show);
  await exec('exec sleep 30', { signal: AbortSignal.timeout(5) }).catch(show);
  await exec('echo 123456789', { maxBuffer: 4 }).catch(show);
})();
