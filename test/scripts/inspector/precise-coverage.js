const { Session } = require('node:inspector/promises');
const vm = require('node:vm');

const SOURCE = `
function classify(n) {
  switch (n) {
    case 0:
    case 1: return 'small';
    default:
  }
  rows: for (const row of [1, 2]) {
    do { if (row > n) break rows; else continue; } while (false);
  }
  try { if (n > 2) throw n; } catch { return n > 9 ? 'huge' : 'large'; }
  try { n--; } finally { n = 0; }
  return n || n?.never?.() || null;
}
class Counter {
  count = 0;
  static zero = 0;
  constructor() {}
  get twice() { return this.count * 2; }
  static async *all() { yield 1; yield 2; }
}
const tools = { unused() { return () => 0; }, arrow: (a) => a && 1 };
function hoisting(n) {
  if (n) return helper();
  return 0;
  function helper() {}
}
[0, 1].map(hoisting);
tools.assigned = function () {};
[0, 1, 2, 3].map(classify).map((each) => tools.arrow(each));
(async () => {
  await Counter.all().next();
  await Promise.reject(new Counter().twice);
  classify(0);
})().catch(() => {});
`;

async function main() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  await vm.runInThisContext(SOURCE, 'counted.js');
  const { result } = await session.post('Profiler.takePreciseCoverage');
  for (const { functionName, ranges, isBlockCoverage } of result.find(({ url }) => url === 'counted.js').functions)
    console.log(
      functionName,
      isBlockCoverage,
      ranges.map(({ startOffset, endOffset, count }) => `${startOffset}-${endOffset}:${count}`).join(' '),
    );
}
main();
