/** How long an asynchronous test has to finish. */
export const IDLE_LIMIT_MS = 5000;

/**
 * The text of a function that gives a realm what test262 expects of a host. Its result judges one run of a test, and
 * gives the reason for a failure. Tests break built-ins on purpose, so it calls none once a test has begun.
 */
export const HOST = `(function equip(global, vm, gc) {
  const { transfer } = ArrayBuffer.prototype;
  const detach = Function.prototype.call.bind(transfer);
  const isMain = !vm.isContext(global);
  let printed;
  let onPrint = () => {};
  const define = (name, value) => Object.defineProperty(global, name, { value, writable: true, configurable: true });
  define('print', (text) => {
    printed ??= text;
    onPrint();
  });
  define('$262', {
    global,
    gc,
    evalScript: (source) => (isMain ? vm.runInThisContext(source) : vm.runInContext(source, global)),
    detachArrayBuffer: (buffer) => void (buffer.detached || detach(buffer)),
    createRealm() {
      const other = vm.createContext(vm.constants.DONT_CONTEXTIFY);
      equip(other, vm, gc);
      return other.$262;
    },
  });
  const describe = (error) => {
    try {
      return error.constructor.name + ': ' + error.message;
    } catch {
      return 'threw a strange value';
    }
  };
  return async (start, { isModule, isAsync, throws }, report) => {
    try {
      if (isModule) await start();
      else start();
    } catch (error) {
      return report(throws !== undefined && error?.constructor?.name === throws ? '' : describe(error));
    }
    if (throws !== undefined) return report('did not throw ' + throws);
    if (!isAsync) return report('');
    onPrint = () => report(printed === 'Test262:AsyncTestComplete' ? '' : printed);
    if (printed !== undefined) onPrint();
  };
})`;
