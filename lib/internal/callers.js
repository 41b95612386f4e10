/**
 * Whether the call of `callee` that is running came from under `node_modules`. Node spares the users of a package
 * some deprecation warnings, as they cannot act on them.
 * @param {Function} callee
 */
const isCalledFromPackage = (callee) =>
  /[\\/]node_modules[\\/]/.test(internalBinding('engine').captureFrames(1, callee, undefined));

module.exports = { isCalledFromPackage };
