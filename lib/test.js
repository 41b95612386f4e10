const { unsupported } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { assertions, declare } = require('internal/test/context');
const { currentParent } = require('internal/test/root');
const { validateFunction, validateString } = require('internal/validators');

/** @param {'suite' | 'test'} kind */
function declarer(kind) {
  /** @param {object} overrides */
  const withOptions = (overrides) => {
    /** @param {...unknown} args @returns {Promise<unknown>} */
    const test = (...args) => declare(kind, currentParent(), args, overrides, test);
    return test;
  };
  const variants = ['expectFailure', 'skip', 'todo', 'only'].map((name) => [name, withOptions({ [name]: true })]);
  return Object.assign(withOptions({}), Object.fromEntries(variants));
}

/** @param {import('internal/test/task').HookKind} kind @returns {(body: Function, options?: object) => void} */
const hook = (kind) => (body, options) => currentParent().addHook(kind, body, options);

/** @param {string} api */
const refuse = (api) => () => {
  throw unsupported(`${api}() of node:test`);
};

const test = declarer('test');
const suite = declarer('suite');

module.exports = Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  it: test,
  run: (/** @type {object} */ options) => require('internal/test/run').run(options),
  suite,
  test,
  snapshot: {
    setDefaultSnapshotSerializers: refuse('snapshot.setDefaultSnapshotSerializers'),
    setResolveSnapshotPath: refuse('snapshot.setResolveSnapshotPath'),
  },
  assert: {
    /** @param {string} name @param {Function} assertion */
    register(name, assertion) {
      validateString(name, 'name');
      validateFunction(assertion, 'fn');
      assertions.set(name, assertion);
    },
  },
});
defineLazy(test, 'mock', () => new (require('internal/test/mock').MockTracker)());
