const { isFieldText, isToken } = require('internal/http/fields');
const { addRefusals } = require('internal/refusals');

module.exports = {
  CRLF: '\r\n',
  _checkInvalidHeaderChar: (/** @type {unknown} */ value) => !isFieldText(`${value}`),
  _checkIsHttpToken: (/** @type {unknown} */ value) => isToken(`${value}`),
  methods: require('internal/http/parser').METHODS,
};
addRefusals(
  module.exports,
  '_http_common',
  'HTTPParser freeParser isLenient prepareError | chunkExpression continueExpression parsers',
);
