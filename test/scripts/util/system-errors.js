const util = require('node:util');
const attempt = require('./fixtures/attempt');

for (const errno of [-2, -4095, -99999, 1, 'x'])
  attempt(() => [util.getSystemErrorName(errno), util.getSystemErrorMessage(errno)]);
console.log(util.getSystemErrorMap().get(-13), util.convertProcessSignalToExitCode('SIGTERM'));
