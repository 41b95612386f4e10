const { isFieldText, isToken } = require('internal/http/fields');

module.exports = {
  _checkInvalidHeaderChar: (/** @type {unknown} */ value) => !isFieldText(`${value}`),
  _checkIsHttpToken: (/** @type {unknown} */ value) => isToken(`${value}`),
  methods: require('internal/http/parser').METHODS,
};
