let runs = 0;
process.on('uncaughtException', (error) => console.log(error));
const interval = setInterval(() => {
  if (++runs === 3) clearInterval(interval);
  throw `run ${runs}`;
}, 1);
