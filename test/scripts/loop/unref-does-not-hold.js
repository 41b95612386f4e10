setTimeout(() => console.log('never'), 60000).unref();
setInterval(() => console.log('never'), 60000).unref();
setTimeout(() => console.log('carried along'), 1).unref();
setTimeout(() => console.log('holds'), 40);
