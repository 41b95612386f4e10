const { illegalConstructor } = require('internal/errors');
const { defineInterface } = require('internal/webidl');

const INTERNAL = Symbol('internal');

/** @type {Record<string, string>} */
const PLATFORMS = { darwin: 'MacIntel', win32: 'Win32' };

/** Every fact comes from a module that answers neutrally without the `system` grant. */
class Navigator {
  /** @param {unknown} [token] */
  constructor(token = undefined) {
    if (token !== INTERNAL) throw illegalConstructor();
  }

  get hardwareConcurrency() {
    return require('os').availableParallelism();
  }

  /** @returns {string} */
  get language() {
    return new Intl.Collator().resolvedOptions().locale;
  }

  get languages() {
    return Object.freeze([this.language]);
  }

  get locks() {
    return require('internal/locks').locks;
  }

  get userAgent() {
    return `Node.js/${Number.parseInt(BUILD.nodeVersion, 10)}`;
  }

  get platform() {
    const os = require('os');
    return PLATFORMS[process.platform] ?? `${os.type()} ${os.machine()}`;
  }
}

defineInterface(Navigator);

module.exports = { Navigator, navigator: new Navigator(INTERNAL) };
