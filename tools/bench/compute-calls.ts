/** Loads a program into a runtime and times its job. */
import { createHash } from 'node:crypto';
import { RUNTIMES, type Runtime, type RuntimeName } from './runtimes.ts';

export interface Time {
  ms: number;
  /** Of the whole process, so the host's compilers count. Other processes disturb it less than they do `ms`. */
  cpuMs: number;
}

export interface Program {
  load: Time;
  call(): Promise<Time>;
  /** A hash of the last call's result. */
  digest(): Promise<string>;
}

export async function loadProgram(runtime: RuntimeName, source: string): Promise<Program> {
  const { open } = (await RUNTIMES[runtime]()) as Required<Runtime>;
  const { evaluate } = await open((n) => n, { timeMs: Infinity, memoryMb: 1024, outputMb: Infinity });
  async function time(code: string): Promise<Time> {
    const [start, cpu] = [performance.now(), process.cpuUsage()];
    await evaluate(`${code}\n;0`);
    const { user, system } = process.cpuUsage(cpu);
    return { ms: performance.now() - start, cpuMs: (user + system) / 1000 };
  }
  return {
    load: await time(source),
    call: () => time('globalThis.outcome = job()'),
    digest: async () =>
      createHash('sha256')
        .update(String(await evaluate('JSON.stringify(outcome)')))
        .digest('hex')
        .slice(0, 12),
  };
}
