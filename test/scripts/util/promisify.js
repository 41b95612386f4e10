const { aborted, callbackify, promisify } = require('node:util');

(async () => {
  console.log(await promisify((a, done) => done(null, a + 1))(1));
  console.log(await promisify((done) => done('failed'))().catch((reason) => reason));
  console.log(await promisify(setTimeout)(1, 'slept'));
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  console.log((await aborted(controller.signal, controller)).type);
  callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
})();
