import { createSandbox, type Limits, type SandboxError, type TraceEvent } from 'minirt';
import { byId } from './dom.ts';
import { EXAMPLES, globals } from './examples.ts';
import { Output } from './output.ts';
import { drawTimelines } from './timeline.ts';
import { Workspace } from './workspace.ts';

const USUAL_LIMITS = { timeMs: 5000, memoryMb: 64, outputMb: 1 };

const controls = byId<HTMLFormElement>('controls');
const picker = byId<HTMLSelectElement>('examples');
const stopButton = byId<HTMLButtonElement>('stop');
const limitInputs = Object.keys(USUAL_LIMITS).map((name) => byId<HTMLInputElement>(name));
/** Each example keeps its edits while another is shown. */
const workspaces = EXAMPLES.map(({ files }) => new Workspace(files));
const workspace = () => workspaces[picker.selectedIndex] as Workspace;
let latestRun: AbortController | undefined;

function showStatus(className: 'running' | 'passed' | 'failed', textContent: string): void {
  Object.assign(byId('status'), { className, textContent });
  stopButton.disabled = className !== 'running';
}

async function run(): Promise<void> {
  latestRun?.abort();
  const thisRun = new AbortController();
  latestRun = thisRun;
  const { files, main } = workspace();
  const output = new Output(byId('output'));
  const trace: TraceEvent[] = [];
  const whileLatest = (show: () => void) => void (latestRun === thisRun && show());
  showStatus('running', 'Running');
  drawTimelines([]);
  try {
    const box = await createSandbox({
      files,
      globals,
      limits: Object.fromEntries(limitInputs.map(({ id, valueAsNumber }) => [id, valueAsNumber])),
      signal: thisRun.signal,
      onStdout: (text) => whileLatest(() => output.write('stdout', text)),
      onStderr: (text) => whileLatest(() => output.write('stderr', text)),
      onTrace: (event) => void trace.push(event),
    });
    const { exitCode } = await box.runFile(main).finally(box.dispose);
    whileLatest(() => showStatus(exitCode === 0 ? 'passed' : 'failed', `Exited with code ${exitCode}`));
  } catch (error) {
    const { name, code, message } = error as SandboxError;
    whileLatest(() => {
      if (!thisRun.signal.aborted) output.report(message);
      showStatus('failed', thisRun.signal.aborted ? 'Stopped' : (code ?? name));
    });
  }
  whileLatest(() => drawTimelines(trace));
}

function showExample(): void {
  const limits: Partial<Limits> = { ...USUAL_LIMITS, ...EXAMPLES[picker.selectedIndex]?.limits };
  for (const input of limitInputs) input.value = `${limits[input.id as keyof Limits]}`;
  byId('tabs').replaceChildren(workspace().tabs);
  byId('editor').replaceChildren(workspace().view.dom);
  run();
}

function onKey(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  // The editor would add a line.
  event.stopPropagation();
  event.preventDefault();
  controls.requestSubmit();
}

function onSubmit(form: HTMLElement, act: () => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    act();
  });
}

onSubmit(controls, run);
onSubmit(byId('new-file'), () => {
  const input = byId<HTMLInputElement>('file-name');
  workspace().open(input.value);
  input.value = '';
});
stopButton.addEventListener('click', () => latestRun?.abort());
addEventListener('keydown', onKey, { capture: true });
picker.append(...EXAMPLES.map(({ title }) => new Option(title)));
picker.addEventListener('change', showExample);
showExample();
