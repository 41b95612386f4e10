let runs = 0;
const timer = setTimeout(() => {
  console.log('run', ++runs);
  if (runs === 1) timer.refresh();
  if (runs === 2) setImmediate(() => console.log(timer._destroyed, timer.refresh() === timer));
}, 1);
const cleared = setTimeout(() => console.log('never'), 1);
clearTimeout(cleared);
cleared.refresh();
