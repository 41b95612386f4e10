const { crypto, fs, os } = require('internal/constants');

module.exports = Object.freeze({
  ...os.dlopen,
  ...os.errno,
  ...os.priority,
  ...os.signals,
  ...fs,
  ...crypto,
  get defaultCipherList() {
    return require('tls').DEFAULT_CIPHERS;
  },
});
