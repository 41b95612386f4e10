const { invalidArgType } = require('internal/errors');
const { report } = require('internal/perf/observers');
const { validateFunction, validateObject } = require('internal/validators');

const { readClock } = internalBinding('loop');

/** @param {Function} fn @param {unknown} [options] */
function timerify(fn, options = {}) {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && !(histogram instanceof require('internal/perf/histogram').RecordableHistogram)) {
    throw invalidArgType('options.histogram', 'RecordableHistogram', histogram);
  }

  /** @this {unknown} @param {...unknown} args */
  function timerified(...args) {
    const startTime = readClock();
    const finish = () => {
      const duration = readClock() - startTime;
      /** @type {{ record(value: number): void } | undefined} */ (histogram)?.record(
        Math.max(Math.ceil(duration * 1e6), 1),
      );
      report({ name: fn.name, entryType: 'function', startTime, duration, detail: args }, args);
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length },
    name: { value: `timerified ${fn.name}` },
  });
}

module.exports = { timerify };
