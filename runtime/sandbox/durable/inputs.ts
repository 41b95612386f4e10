/** The options that a guest can see, which a state keeps. Grants, limits and callbacks are given again. */
import { resolve } from '../../files/paths.ts';
import { DEFAULT_CONFIG } from '../defaults.ts';
import type { Config } from '../protocol.ts';
import { badState } from './errors.ts';
import { load, store } from './values.ts';

type Contents = string | ArrayBuffer;
type Inputs = [
  argv: string[],
  env: Record<string, string>,
  cwd: string,
  timeZone: string,
  stdin: Contents,
  files: [path: string, contents: Contents][],
  mounts: string[],
];

/** A view would bring the whole of its buffer. */
export const toContents = (given: string | Uint8Array): Contents =>
  typeof given === 'string' ? given : new Uint8Array(given).buffer;
export const fromContents = (stored: Contents): string | Uint8Array =>
  typeof stored === 'string' ? stored : new Uint8Array(stored);

const mountsOf = ({ mounts }: Config, cwd: string): string[] =>
  Object.entries(mounts)
    .map(([path, { write }]) => `${resolve(cwd, path)}${write ? ' (overlay)' : ''}`)
    .sort();

export function storeInputs(config: Config): Uint8Array {
  const { argv, env, cwd, timeZone } = config.launch;
  const files = Object.entries(config.files).map(([path, contents]) => [path, toContents(contents)]);
  return store([argv.slice(2), env, cwd, timeZone, toContents(config.stdin), files, mountsOf(config, cwd)]);
}

export function withInputs(config: Config, stored: Uint8Array): Config {
  const [argv, env, cwd, timeZone, stdin, files, mounts] = load<Inputs>(stored);
  const [needed, given] = [mounts, mountsOf(config, cwd)].map((points) => points.join(', ') || 'none');
  if (needed !== given) throw badState(`it needs the mounts that it had (${needed}), and was given ${given}`);
  return {
    ...config,
    launch: { ...config.launch, argv: [...DEFAULT_CONFIG.launch.argv, ...argv], env, cwd, timeZone },
    stdin: fromContents(stdin),
    files: Object.fromEntries(files.map(([path, contents]) => [path, fromContents(contents)])),
  };
}
