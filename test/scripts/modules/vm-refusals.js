const vm = require('node:vm');

const wasm = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
const object = Object.create({ inherited: 1 }, { fixed: { value: 1 }, getter: { get() {}, configurable: true } });
vm.createContext(Object.assign(object, { wasm }));
const closed = vm.createContext({ wasm }, { codeGeneration: { wasm: false } });

async function attempt(source, context = object) {
  try {
    console.log(source, '=>', await vm.runInContext(`'use strict'; ${source}`, context));
  } catch (error) {
    console.log(source, '!', error.name, error.message);
  }
}

(async () => {
  for (const source of [
    'fixed = 2',
    'getter = 2',
    'Object.assign(this, { fixed: 3 })',
    'Object.defineProperty(this, "fixed", { value: 4 })',
    'Reflect.defineProperty(this, "fixed", { value: 4 })',
    'Object.defineProperty(this, "own", { value: 1 }); own = 2',
    'Object.freeze(this)',
    '[inherited, "inherited" in this].join()',
    '--1',
    '1++',
    'WebAssembly.mine = WebAssembly.Module.exports(new WebAssembly.Module(wasm)).length',
  ])
    await attempt(source);
  for (const source of ['new WebAssembly.Module(wasm)', 'WebAssembly.instantiate(wasm)', 'WebAssembly.validate(wasm)'])
    await attempt(source, closed);
  console.log(WebAssembly.mine);

  process.removeAllListeners('warning');
  const { total } = await vm.measureMemory({ execution: 'eager' });
  console.log(total.jsMemoryEstimate > 10_000, total.jsMemoryRange.length);
})();
