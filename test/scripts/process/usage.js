console.log(Object.keys(process.memoryUsage()), process.memoryUsage.rss() > 0);
console.log(Object.keys(process.cpuUsage(process.cpuUsage())), Object.keys(process.resourceUsage()).join());
try {
  process.cpuUsage({ user: -1, system: 0 });
} catch (error) {
  console.log(error.name, error.code, error.message);
}
