Error.stackTraceLimit = 0;
class HttpError extends Error {
  status = 404;
}
console.log(new TypeError('plain'), { nested: [new Error('two\nlines')] });
console.log(new HttpError('missing', { cause: new RangeError('why') }));
console.log(new AggregateError([new Error('one'), 2], 'several'));
console.log(Object.assign(new Error('renamed'), { name: 'Custom', code: 'E_X' }));
console.log(Object.assign(new Error('m'), { stack: 'Error: m\n    at here (file.js:1:1)', extra: 1 }));
