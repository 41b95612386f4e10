import { execFileSync } from 'node:child_process';
import type { SharedInput } from './input.ts';
import type { Options } from './options.ts';
import { CompareError } from './outcome.ts';

/** What the comparisons of one command share. */
export class Session {
  readonly options: Options;
  readonly input: SharedInput;
  /** The path of minirt's command line. */
  readonly cli: string;
  #node: { version: string; path: string } | undefined;

  constructor(options: Options, input: SharedInput, cli: string) {
    this.options = options;
    this.input = input;
    this.cli = cli;
  }

  get node(): { version: string; path: string } {
    const { node } = this.options;
    this.#node ??= node === undefined ? { version: process.version, path: process.execPath } : identify(node);
    return this.#node;
  }
}

function identify(program: string): { version: string; path: string } {
  try {
    const ask = ['-p', 'JSON.stringify({ version: process.version, path: process.execPath })'];
    const { version, path } = JSON.parse(
      execFileSync(program, ask, { encoding: 'utf8', stdio: 'pipe', timeout: 20_000 }),
    );
    return { version, path };
  } catch (error) {
    const reason =
      (error as { code?: string }).code === 'ENOENT' ? 'there is no such program' : 'it does not act as Node';
    throw new CompareError(`cannot use --node ${program}: ${reason}`);
  }
}
