for (const start of [setTimeout, setInterval, setImmediate, process.nextTick, queueMicrotask]) {
  try {
    start('code');
  } catch (error) {
    console.log(error.code, error.message);
  }
}
