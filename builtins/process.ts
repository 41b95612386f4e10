import { t } from '../runtime/core/codecs.ts';
import { type Launch, op } from './env.ts';

export const process = {
  argv: op([], t.array(t.string), (env) => env.launch.argv),
  execArgv: op([], t.array(t.string), (env) => env.launch.execArgv),
  env: op([], t.dictionary(t.string), (env) => env.launch.env),
  flags: op([], t.data<Launch['flags']>(), (env) => env.launch.flags),
  exit: op([t.int32], t.void, (env, code) => env.exit(code)),
};
