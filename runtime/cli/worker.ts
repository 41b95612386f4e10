import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { readAsset } from '#platform/assets';
import { realStdio } from '#platform/stdio';
import { Library } from '../core/library.ts';
import { NO_LIMITS } from '../core/limits.ts';
import { GUEST_THREAD_STACK_BYTES } from '../core/stack.ts';
import { Engine } from '../engine/engine.ts';
import { ALL_GRANTS } from '../policy/grants.ts';
import { bootstrap } from '../sandbox/bootstrap.ts';
import { Environment, Exit } from '../sandbox/environment.ts';

const randomWord = (): number => Math.random() * 2 ** 32;

parentPort?.once('message', (module: WebAssembly.Module) => {
  const args = process.argv.slice(2);
  const library = new Library(readAsset);
  const engine = new Engine(module);
  if (args[0] === '--no-snapshot' && args.shift()) bootstrap(engine, library);
  else engine.restore(readAsset('image.bin'));
  engine.seedRandom(randomWord(), randomWord());
  const source = args[0] === '-e' ? args.splice(0, 2)[1] : readFileSync(args[0] as string, 'utf8');
  const env = new Environment(engine, {
    library,
    launch: {
      argv: [process.argv[1] as string, ...args],
      execArgv: [],
      env: { ...process.env } as Record<string, string>,
      cwd: process.cwd(),
      timeZone: undefined,
      flags: { eval: source as string },
    },
    grants: ALL_GRANTS,
    limits: NO_LIMITS,
    stdio: realStdio,
    stackBytes: GUEST_THREAD_STACK_BYTES,
    onIdle() {
      engine.callHook('idle', [false]);
      if (!env.loop.isAlive) engine.callHook('idle', [true]);
    },
    onEnd(reason) {
      if (!(reason instanceof Exit)) realStdio.write(2, `minirt: ${reason.message}\n`);
      parentPort?.postMessage(reason instanceof Exit ? reason.exitCode : 1);
    },
  });
  env.runTurn(() => engine.callHook('start', ['eval']));
});
