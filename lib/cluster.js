const EventEmitter = require('events');
const { WORKER_VARIABLE, Worker } = require('internal/cluster/worker');

const isWorker = process.env[WORKER_VARIABLE] !== undefined;

module.exports = Object.assign(new EventEmitter(undefined), {
  isWorker,
  isMaster: !isWorker,
  isPrimary: !isWorker,
  Worker: require('internal/callable_class').callable(Worker),
});
if (isWorker) require('internal/cluster/member').join(module.exports);
else require('internal/cluster/primary').lead(module.exports);
