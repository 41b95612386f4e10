const { afterPreloads } = require('internal/modules/entry');
const { runSource } = require('internal/modules/eval_source');
const { getFlag } = require('internal/process/start');

const run = () => afterPreloads(() => runSource(getFlag('eval') ?? '', '[eval]'));

module.exports = { run };
