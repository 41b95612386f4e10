process.on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.emitWarning('plain');
process.emitWarning('typed', 'CustomWarning', 'CODE1');
process.emitWarning('options', { type: 'DeprecationWarning', code: 'CODE2', detail: 'more' });
process.emitWarning(new RangeError('an error'));
process.noDeprecation = true;
process.emitWarning('dropped', 'DeprecationWarning');
try {
  process.emitWarning(1);
} catch (error) {
  console.log(error.code, error.message);
}
