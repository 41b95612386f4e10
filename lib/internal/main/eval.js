const { getFlag } = require('internal/process/start');

const { compile, evaluate } = internalBinding('compiler');

function run() {
  Object.assign(globalThis, { require });
  evaluate(compile(getFlag('eval'), { filename: '[eval]' }));
}

module.exports = { run };
