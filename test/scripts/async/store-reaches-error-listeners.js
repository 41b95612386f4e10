const { AsyncLocalStorage } = require('node:async_hooks');

const storage = new AsyncLocalStorage();
process.on('uncaughtException', (error) => console.log(error.message, storage.getStore()));
process.on('unhandledRejection', (error) => console.log(error.message, storage.getStore()));

storage.run('first', () => Promise.reject(new Error('rejected')));
storage.run('second', setImmediate, () => {
  throw new Error('thrown');
});
