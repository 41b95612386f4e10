const promise = Promise.reject('late');
process.on('unhandledRejection', (reason, which) => console.log('unhandled', reason, which === promise));
process.on('rejectionHandled', (which) => console.log('handled', which === promise));
const inTime = Promise.reject('in time');
process.nextTick(() => inTime.catch(console.log));
setImmediate(() => promise.catch(console.log));
