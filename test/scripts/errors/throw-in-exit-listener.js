process.on('exit', () => {
  console.log('exit');
  throw new Error('too late');
});
