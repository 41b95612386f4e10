const EventEmitter = require('node:events');

const emitter = new EventEmitter({ captureRejections: true });
emitter.on(EventEmitter.errorMonitor, (error) => console.log('monitor', `${error}`));
try {
  emitter.emit('error', { reason: 1 });
} catch (error) {
  console.log(error.code, error.message, error.context);
}
emitter.on('error', (error) => console.log('handler', error.message));
emitter.on('job', () => Promise.reject(new Error('rejected by a listener'))).emit('job');
