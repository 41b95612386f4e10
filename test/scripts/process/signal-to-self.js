const hold = setInterval(() => {}, 1000);
process.once('SIGUSR2', (...args) => {
  console.log(args[0], args[1] === require('os').constants.signals.SIGUSR2);
  clearInterval(hold);
});
console.log(process.kill(process.pid, 0), process.kill(process.pid, 'SIGUSR2'));
for (const act of [() => process.kill(process.pid, 'SIGNOPE'), () => process.on('SIGKILL', () => {})]) {
  try {
    act();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
