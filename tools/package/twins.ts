import { type BuildFailure, build } from 'esbuild';
import { optionsFor } from './flavours.ts';

const ADVICE = `
Whatever the sandbox imports from #platform/NAME needs a twin in runtime/platform/web/NAME.ts.
If only a real machine can serve it, the twin is one line:

  import { needsMachine } from './machine.ts';
  export const spawn = needsMachine('child_process');
`;

/** Fails unless the browser's platform has all that the code uses of Node's, and nothing else imports Node's modules. */
export async function checkPlatformTwins(): Promise<void> {
  const entryPoints = ['runtime/index.ts', 'runtime/embedded/program.ts'];
  try {
    await build({ ...optionsFor('web', ''), entryPoints, outdir: 'unused', external: ['#embedded/*'] });
  } catch (failure) {
    const lines = (failure as BuildFailure).errors.map(({ location, text }) => `${location?.file}: ${text}`);
    console.error(`${[...new Set(lines)].join('\n')}\n${ADVICE}`);
    process.exit(1);
  }
}
