process.on('exit', (code) => console.log('exit', code));
(async () => {
  await null;
  throw new Error('in an async function');
})();
setTimeout(() => console.log('never'), 1000);
