const start = process.hrtime();
const big = process.hrtime.bigint();
setTimeout(() => {
  const [seconds, nanoseconds] = process.hrtime(start);
  console.log(seconds * 1e9 + nanoseconds > 5e6, process.hrtime.bigint() - big > 5000000n, process.uptime() > 0);
  for (const bad of [1, [1]]) {
    try {
      process.hrtime(bad);
    } catch (error) {
      console.log(error.code, error.message);
    }
  }
}, 10);
