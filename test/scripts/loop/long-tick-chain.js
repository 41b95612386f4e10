let count = 0;
setImmediate(() => console.log('immediate after', count));
(function next() {
  if (++count < 20000) process.nextTick(next);
})();
