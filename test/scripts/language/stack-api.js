function inner(target, above) {
  Error.captureStackTrace(target, above);
  return target.stack;
}
const outer = (...args) => inner(...args);
const names = (stack) => stack.replace(/ \(.*/g, '');

Error.stackTraceLimit = 2;
console.log(names(outer({ name: 'Plain', message: 'object' })), names(outer(new Error('cut'), inner)));
const original = Error.prepareStackTrace;
Error.prepareStackTrace = (_, sites) =>
  sites.map((site) => [
    site.getFunctionName(),
    site.getLineNumber(),
    site.getColumnNumber(),
    site.getFileName() === __filename,
  ]);
console.log(outer({}));
Error.prepareStackTrace = (error, sites) => names(original(error, sites.slice(1))).toUpperCase();
console.log(outer(new Error('wrapped')));
Error.prepareStackTrace = undefined;
Error.stackTraceLimit = 0;
console.log(new Error('bare').stack);
