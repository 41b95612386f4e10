const { unsupported } = require('internal/errors');
const { isFieldText, isToken } = require('internal/http/fields');

function HTTPParser() {
  throw unsupported('_http_common.HTTPParser');
}

module.exports = {
  HTTPParser,
  _checkInvalidHeaderChar: (/** @type {unknown} */ value) => !isFieldText(`${value}`),
  _checkIsHttpToken: (/** @type {unknown} */ value) => isToken(`${value}`),
  methods: require('internal/http/parser').METHODS,
};
