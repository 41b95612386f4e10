process.on('uncaughtException', ({ message }) => console.log('caught', message));
const failing = (name) => () => {
  process.nextTick(console.log, 'tick of', name);
  throw new Error(name);
};
setImmediate(failing('first'));
setImmediate(console.log, 'second');
setImmediate(failing('last'));
