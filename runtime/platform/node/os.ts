import type { SystemFacts } from '../../process/system.ts';
import { builtin } from './builtin.ts';

/** Node keeps the facts of a failed system call in a nested object, and only flat fields reach a guest. */
function flattening<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { name, message, code, info } = error as NodeJS.ErrnoException & { info?: NodeJS.ErrnoException };
    const details = info && { errno: info.errno, syscall: info.syscall, systemCode: info.code, reason: info.message };
    throw { name, message, code, ...details };
  }
}

export const hostSystem = {
  fact: <Name extends keyof SystemFacts>(name: Name) => flattening(() => builtin('os')[name]() as SystemFacts[Name]),
  isWindows: process.platform === 'win32',
  constants: (): object => JSON.parse(JSON.stringify(builtin('os').constants)),
  errors: (): [number, string[]][] => [...builtin('util').getSystemErrorMap()],
  getPriority: (pid: number): number => flattening(() => builtin('os').getPriority(pid)),
  setPriority: (pid: number, priority: number): void => flattening(() => builtin('os').setPriority(pid, priority)),
};
