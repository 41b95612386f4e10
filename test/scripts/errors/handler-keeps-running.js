process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.message, origin));
process.on('uncaughtException', (error, origin) => console.log('handler', error.message, origin));
const fail = (message) => () => {
  throw new Error(message);
};
setTimeout(fail('timer'), 1);
setTimeout(() => setImmediate(fail('immediate')), 30);
fail('main')();
