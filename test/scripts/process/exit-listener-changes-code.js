process.on('exit', (code) => {
  console.log(code);
  process.exit(code + 1);
});
process.on('exit', () => console.log('never'));
process.exit(5);
