const { invalidThis } = require('internal/errors');
const { captureStackTrace } = require('internal/stack_trace');
const { defineConstants, defineInterface } = require('internal/webidl');

/** The names that have a legacy code, and their constants. A code is the position here, from 1. */
const LEGACY = [
  ['IndexSizeError', 'INDEX_SIZE_ERR'],
  ['DOMStringSizeError', 'DOMSTRING_SIZE_ERR'],
  ['HierarchyRequestError', 'HIERARCHY_REQUEST_ERR'],
  ['WrongDocumentError', 'WRONG_DOCUMENT_ERR'],
  ['InvalidCharacterError', 'INVALID_CHARACTER_ERR'],
  ['NoDataAllowedError', 'NO_DATA_ALLOWED_ERR'],
  ['NoModificationAllowedError', 'NO_MODIFICATION_ALLOWED_ERR'],
  ['NotFoundError', 'NOT_FOUND_ERR'],
  ['NotSupportedError', 'NOT_SUPPORTED_ERR'],
  ['InUseAttributeError', 'INUSE_ATTRIBUTE_ERR'],
  ['InvalidStateError', 'INVALID_STATE_ERR'],
  ['SyntaxError', 'SYNTAX_ERR'],
  ['InvalidModificationError', 'INVALID_MODIFICATION_ERR'],
  ['NamespaceError', 'NAMESPACE_ERR'],
  ['InvalidAccessError', 'INVALID_ACCESS_ERR'],
  ['ValidationError', 'VALIDATION_ERR'],
  ['TypeMismatchError', 'TYPE_MISMATCH_ERR'],
  ['SecurityError', 'SECURITY_ERR'],
  ['NetworkError', 'NETWORK_ERR'],
  ['AbortError', 'ABORT_ERR'],
  ['URLMismatchError', 'URL_MISMATCH_ERR'],
  ['QuotaExceededError', 'QUOTA_EXCEEDED_ERR'],
  ['TimeoutError', 'TIMEOUT_ERR'],
  ['InvalidNodeTypeError', 'INVALID_NODE_TYPE_ERR'],
  ['DataCloneError', 'DATA_CLONE_ERR'],
];

/** @type {WeakMap<object, { name: string, message: string }>} */
const details = new WeakMap();

/** @param {object} exception */
function detailsOf(exception) {
  const found = details.get(exception);
  if (found === undefined) throw invalidThis('DOMException');
  return found;
}

class DOMException {
  /** @param {unknown} [message] @param {unknown} [options] a name, or `{ name, cause }` */
  constructor(message = '', options = 'Error') {
    const hasOptions = typeof options === 'object' && options !== null;
    const name = hasOptions ? ('name' in options ? `${options.name}` : 'Error') : `${options}`;
    /** @type {Error & DOMException} */
    const exception = /** @type {Error & DOMException} */ (new Error(undefined, hasOptions ? options : undefined));
    details.set(exception, { name, message: `${message}` });
    Object.setPrototypeOf(exception, new.target.prototype);
    captureStackTrace(exception, new.target);
    // biome-ignore lint/correctness/noConstructorReturn: it is a real error, though the class does not extend Error.
    return exception;
  }

  get name() {
    return detailsOf(this).name;
  }

  get message() {
    return detailsOf(this).message;
  }

  get code() {
    const { name } = detailsOf(this);
    return LEGACY.findIndex((entry) => entry[0] === name) + 1;
  }
}

Object.setPrototypeOf(DOMException.prototype, Error.prototype);
defineInterface(DOMException);
defineConstants(DOMException, Object.fromEntries(LEGACY.map((entry, index) => [entry[1], index + 1])));

/** @param {object} value */
const isDOMException = (value) => details.has(value);

module.exports = { DOMException, isDOMException };
