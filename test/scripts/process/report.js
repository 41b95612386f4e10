const { header, javascriptStack, libuv, environmentVariables, sharedObjects } = process.report.getReport(
  new TypeError('why'),
);
console.log(header.event, header.trigger, header.processId === process.pid, header.cwd === process.cwd());
console.log(
  javascriptStack.message,
  Array.isArray(libuv),
  Array.isArray(sharedObjects),
  environmentVariables.PATH === process.env.PATH,
);
console.log(Boolean(header.glibcVersionRuntime) === sharedObjects.some((path) => /\blibc[.-](so\.6|2)/.test(path)));

process.report.excludeEnv = true;
console.log('environmentVariables' in process.report.getReport());
try {
  process.report.compact = 1;
} catch (error) {
  console.log(error.code);
}
