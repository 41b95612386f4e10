const { invoke } = require('internal/loop/callbacks');
const { reportUncaught } = require('internal/process/uncaught');

/**
 * Empties both collections.
 * @param {Map<Promise<unknown>, unknown>} rejected
 * @param {Promise<unknown>[]} handledLate
 */
function reportRejections(rejected, handledLate) {
  for (const promise of handledLate.splice(0)) invoke(process.emit, process, ['rejectionHandled', promise], undefined);
  for (const [promise, reason] of [...rejected]) {
    if (!rejected.delete(promise)) continue;
    const report = () =>
      process.emit('unhandledRejection', reason, promise) || reportUncaught(reason, 'unhandledRejection');
    invoke(report, undefined, [], undefined);
  }
}

module.exports = { reportRejections };
