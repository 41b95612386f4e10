let fired = false;
setTimeout(() => {
  fired = true;
}, 5);
(function spin() {
  if (fired) console.log('the timer got its turn');
  else setImmediate(spin);
})();
