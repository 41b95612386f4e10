process.on('beforeExit', () => console.log('never'));
process.on('exit', (code) => console.log('exit', code));
setImmediate(() => console.log('never'));
try {
  process.exit(3);
} finally {
  console.log('never');
}
