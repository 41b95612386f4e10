const { spawn, spawnSync } = require('child_process');
const show = ({ message, code, syscall, path, spawnargs }) => console.log(message, code, syscall, path, spawnargs);
show(spawnSync('no-such-program', ['a']).error);
spawn('no-such-program', ['b'])
  .on('error', show)
  .on('close', (code) => console.log('close', code));
