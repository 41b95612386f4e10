const { unsupported } = require('internal/errors');
const { validateObject, validateOneOf } = require('internal/validators');
const { hasContexts } = require('internal/vm/context');

const engine = internalBinding('engine');

let hasWarned = false;

/** @param {{ mode?: string, execution?: string }} options */
function measureMemory(options) {
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'vm.measureMemory is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  }
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  // All realms allocate from one heap, which does not record whose an object is.
  if (mode === 'detailed' && hasContexts()) return Promise.reject(unsupported('Measuring the memory of each context'));
  engine.collectGarbage();
  const { used } = engine.heapUsage();
  const size = () => ({ jsMemoryEstimate: used, jsMemoryRange: [used, used] });
  return Promise.resolve({ total: size(), ...(mode === 'detailed' && { current: size(), other: [] }) });
}

module.exports = { measureMemory };
