process.on('uncaughtException', (error) => console.log('listener', error));
process.setUncaughtExceptionCaptureCallback((error) => {
  console.log('captured', error, process.hasUncaughtExceptionCaptureCallback());
  process.setUncaughtExceptionCaptureCallback(null);
});
setImmediate(() => {
  throw 2;
});
throw 1;
