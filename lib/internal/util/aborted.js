const { invalidArgType } = require('internal/errors');
const { validateAbortSignal, validateObject } = require('internal/validators');

/** @typedef {InstanceType<typeof import('internal/abort_controller').AbortSignal>} AbortSignal */

/**
 * Settles when the signal aborts, unless `resource` has been collected by then.
 * @param {AbortSignal} signal
 * @param {object} resource
 * @returns {Promise<unknown>}
 */
async function aborted(signal, resource) {
  if (signal === undefined) throw invalidArgType('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateObject(resource, 'resource', { allowArray: true, allowFunction: true });
  return signal.aborted ? undefined : abortWhileAlive(signal, new WeakRef(resource));
}

/** @param {AbortSignal} signal @param {WeakRef<object>} resource */
const abortWhileAlive = (signal, resource) =>
  new Promise((resolve) => {
    signal.addEventListener('abort', (/** @type {unknown} */ event) => resource.deref() && resolve(event), {
      once: true,
    });
  });

module.exports = { aborted };
