let runs = 0;
const interval = setInterval(() => {
  console.log('run', ++runs);
  if (runs === 3) clearInterval(interval);
}, 1);
