const { defineLazy } = require('internal/lazy');
const { CUSTOM, Printer } = require('internal/util/inspect/printer');

/** @type {Fields} */
const defaults = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/**
 * @param {unknown} value
 * @param {unknown} [options] or, in the positional form, `showHidden`
 * @param {...unknown} positional `depth` and `colors`
 * @returns {string}
 */
function inspect(value, options, ...positional) {
  if (options === undefined && positional.length === 0)
    return new Printer(/** @type {InspectOptions} */ (defaults)).print(value, 0);
  const all = { ...defaults };
  if (positional[0] !== undefined) all.depth = positional[0];
  if (positional[1] !== undefined) all.colors = positional[1];
  if (typeof options === 'boolean') all.showHidden = options;
  else Object.assign(all, options);
  return new Printer(/** @type {InspectOptions} */ (all)).print(value, 0);
}

inspect.custom = CUSTOM;
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    void require('internal/validators').validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});
defineLazy(inspect, 'colors', () => require('internal/util/inspect/colors').colors);
defineLazy(inspect, 'styles', () => require('internal/util/inspect/colors').styles);

module.exports = { defaults, inspect };
