console.log('started');
process.on('exit', () => console.log('never'));
process.on('uncaughtException', () => {
  throw new Error('again');
});
throw new Error('first');
