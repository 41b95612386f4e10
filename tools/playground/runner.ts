/** Runs a project in a new sandbox, and shows what it does. */
import { type CpuProfile, createSandbox, type SandboxError, type TraceEvent } from 'minirt';
import { byId } from './dom.ts';
import { globals } from './examples.ts';
import { drawFlameChart } from './flame.ts';
import { Output } from './output.ts';
import type { Project } from './project.ts';
import { drawTimelines } from './timeline.ts';
import { describeFailure } from './words.ts';

let latest: { controller: AbortController; output: Output } | undefined;

function showStatus(className: 'ready' | 'running' | 'passed' | 'failed', textContent: string): void {
  Object.assign(byId('status'), { className, textContent });
  byId<HTMLButtonElement>('stop').disabled = className !== 'running';
}

export const stop = (): void => latest?.controller.abort();

/** Ends the run that is under way, and empties the panels. */
export function clear(): NonNullable<typeof latest> {
  stop();
  latest?.output.abandon();
  latest = { controller: new AbortController(), output: new Output(byId('output')) };
  showStatus('ready', 'Press Run');
  drawTimelines([]);
  drawFlameChart();
  return latest;
}

export async function run({ files, limits }: Project): Promise<void> {
  const thisRun = clear();
  const { controller, output } = thisRun;
  const trace: TraceEvent[] = [];
  const finish = (hasFailed: boolean, status: string, profile: CpuProfile | undefined) => {
    output.finish(hasFailed);
    drawTimelines(trace);
    drawFlameChart(profile);
    showStatus(hasFailed ? 'failed' : 'passed', status);
  };
  showStatus('running', 'Running');
  try {
    const box = await createSandbox({
      files: Object.fromEntries(files),
      globals,
      limits,
      env: { FORCE_COLOR: '3' },
      profile: true,
      signal: controller.signal,
      onStdout: (text) => latest === thisRun && output.write('stdout', text),
      onStderr: (text) => latest === thisRun && output.write('stderr', text),
      onTrace: (event) => void trace.push(event),
    });
    const { exitCode, profile } = await box.runFile(`./${files[0]?.[0]}`).finally(box.dispose);
    if (latest === thisRun) finish(exitCode !== 0, `Exited with code ${exitCode}`, profile);
  } catch (error) {
    if (latest !== thisRun) return;
    const [status, text] = controller.signal.aborted ? ['Stopped'] : describeFailure(error as SandboxError, limits);
    if (text !== undefined) output.report(text);
    finish(true, status, (error as SandboxError).profile);
  }
}
