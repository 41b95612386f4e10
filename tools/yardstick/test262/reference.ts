/**
 * Works out which tests Node fails, for `index.ts` to leave out. Each runs in a new context:
 *
 *     NODE_24 --experimental-vm-modules --expose-gc tools/yardstick/test262/reference.ts SUITE
 */
import { readFileSync } from 'node:fs';
import type { ImportAttributes } from 'node:module';
import { dirname, join } from 'node:path';
import vm from 'node:vm';
import { writeExclusions } from './exclusions.ts';
import { HOST, IDLE_LIMIT_MS } from './host.ts';
import { listTests, readHarness, readTest, type Test } from './suite.ts';

const TIME_LIMIT_MS = 20_000;
const suite = process.argv[2] as string;
const equip = vm.runInThisContext(HOST);
const harness = new Map<string, vm.Script>();

/** Node's own loader knows no other attribute. */
function typeIn({ type, ...others }: ImportAttributes): string | undefined {
  if (Object.keys(others).length > 0) throw new TypeError('The import attribute is not supported');
  return type;
}

/** The loader of one context's modules. */
function moduleLoader(context: vm.Context): (path: string, type?: string) => Promise<vm.Module> {
  const modules = new Map<string, vm.Module>();
  const beside = (path: string, specifier: string) => join(dirname(path), specifier);

  function compile(path: string, type?: string): vm.Module {
    const known = modules.get(path);
    if (known) return known;
    const source = readFileSync(path, 'utf8');
    if ((type ?? 'js') !== path.split('.').at(-1)) throw new TypeError(`${path} is not of the type ${type}`);
    const data = type && context.JSON.parse(source);
    const module: vm.Module = type
      ? new vm.SyntheticModule(['default'], () => (module as vm.SyntheticModule).setExport('default', data), {
          context,
        })
      : new vm.SourceTextModule(source, {
          context,
          identifier: path,
          importModuleDynamically: (specifier, _, attributes) => load(beside(path, specifier), typeIn(attributes)),
        });
    modules.set(path, module);
    return module;
  }

  let linking = Promise.resolve();
  async function load(path: string, type?: string): Promise<vm.Module> {
    const module = compile(path, type);
    const link = async () => {
      if (module.status !== 'unlinked') return;
      await module.link((specifier, from, { attributes }) =>
        compile(beside(from.identifier, specifier), typeIn(attributes)),
      );
    };
    linking = linking.then(link, link);
    await linking;
    // V8 aborts if it is asked to evaluate a module in any other state.
    while (module.status === 'evaluating') await new Promise(setImmediate);
    if (module.status === 'errored') throw module.error;
    await module.evaluate();
    return module;
  }
  return load;
}

function run(test: Test, source: string): Promise<string> {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const judge = equip(context, vm, globalThis.gc);
  const file = join(suite, 'test', test.path);
  const load = moduleLoader(context);
  const start = () => {
    for (const name of test.includes) {
      if (!harness.has(name)) harness.set(name, new vm.Script(readHarness(suite, name)));
      harness.get(name)?.runInContext(context);
    }
    if (test.isModule) return load(file);
    const options: vm.RunningCodeOptions = { timeout: TIME_LIMIT_MS };
    // Node never frees the context of a script that has this option.
    if (source.includes('import'))
      options.importModuleDynamically = (specifier, _, attributes) =>
        load(join(dirname(file), specifier), typeIn(attributes));
    return vm.runInContext(source, context, options);
  };
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, IDLE_LIMIT_MS, 'never finished');
    judge(start, test, (failure: string) => {
      clearTimeout(timer);
      setImmediate(resolve, failure);
    });
  });
}

process.on('unhandledRejection', () => {});
const outcomes = [];
for (const path of listTests(suite)) {
  const test = readTest(suite, path);
  let passed = true;
  for (const source of test.sources) passed &&= (await run(test, source)) === '';
  outcomes.push({ path, features: test.features, passed });
  if (outcomes.length % 2000 === 0) console.error(outcomes.length, path);
}
writeExclusions(outcomes);
