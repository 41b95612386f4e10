const { afterPreloads, runSource } = require('internal/modules/entry');
const { getFlag } = require('internal/process/start');

const run = () => afterPreloads(() => runSource(getFlag('eval') ?? '', '[eval]'));

module.exports = { run };
