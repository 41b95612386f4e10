const path = require('path');
process.chdir('fixtures');
console.log(path.basename(process.cwd()), require('fs').existsSync('settings.env'));
try {
  process.chdir('missing');
} catch (error) {
  console.log(error.code, error.syscall, error.dest);
}
