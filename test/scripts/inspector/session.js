const inspector = require('node:inspector');

const session = new inspector.Session();
const attempt = (work) => {
  try {
    work();
  } catch (error) {
    console.log(error.code, error.message);
  }
};
attempt(() => session.post('Runtime.enable'));
session.connect();
attempt(() => session.connect());
attempt(() => session.post('Runtime.enable', 1));
attempt(() => session.connectToMainThread());
session.post('No.such', (error) => console.log(error.code, error.message));

const show = (value) =>
  console.log(
    JSON.stringify(value, (key, item) =>
      key === 'objectId'
        ? undefined
        : item?.constructor === Object
          ? Object.fromEntries(Object.entries(item).sort())
          : item,
    ),
  );
const post = (method, params) => {
  let answer;
  session.post(method, params, (error, result) => {
    answer = error ? error.message : result;
  });
  return answer;
};
const VALUES = `undefined; null; -0; 1n; NaN; "a"; Symbol("s"); (a) => a; [1, , "x"]; /a/g; new Set([1]); new Map([["k", [2]]]);
  new Uint8Array(2); Promise.resolve(1); new (class Point { x = 1; y = { z: 1 }; })(); Object.create(null);
  ({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 }); ({ get a() { return 1; } }); new WeakMap()`;
// V8 also previews what the getters of a built-in prototype give.
for (const expression of VALUES.split(/;\s+(?![y}])/))
  show(post('Runtime.evaluate', { expression, generatePreview: !/Set|Map|Uint8|\/a/.test(expression) }).result);
show(post('Runtime.evaluate', { expression: '({ list: [1, { a: null }] })', returnByValue: true }));
show(post('Runtime.evaluate', { expression: 'throw 5' }).exceptionDetails.exception);
show(post('Runtime.evaluate', { expression: 'for (;;);', timeout: 10 }));

const { objectId } = post('Runtime.evaluate', { expression: '({ n: 2, set m(_) {} })', objectGroup: 'group' }).result;
show(post('Runtime.getProperties', { objectId, ownProperties: true }).result);
show(
  post('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: 'function (a) { return this.n * a; }',
    arguments: [{ value: 4 }],
  }),
);
post('Runtime.releaseObjectGroup', { objectGroup: 'group' });
show(post('Runtime.getProperties', { objectId }));

show(post('Profiler.start'));
post('Profiler.enable');
post('Profiler.setSamplingInterval', { interval: 200 });
function spin() {
  for (let count = 0, end = Date.now() + 20; count < 1e5 || Date.now() < end; ) count++;
}
// A busy machine may give a short run no sample.
for (let nodes = []; !nodes.some(({ callFrame }) => callFrame.functionName === 'spin'); ) {
  post('Profiler.start');
  spin();
  ({ nodes } = post('Profiler.stop').profile);
}
show(post('Profiler.stop'));

const promised = new (require('node:inspector/promises').Session)();
promised.connect();
promised
  .post('Runtime.evaluate', { expression: 'new Promise((done) => setTimeout(done, 1, 7))', awaitPromise: true })
  .then(show);
