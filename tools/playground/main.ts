import { byId, element, explaining, notify } from './dom.ts';
import { isShared, linkTo, projectIn } from './links.ts';
import { Refusal } from './names.ts';
import { type PageLimits, type Project, USUAL_LIMITS } from './project.ts';
import { clear, run, stop } from './runner.ts';
import { Shelf } from './shelf.ts';
import { Workspace } from './workspace.ts';

const controls = byId<HTMLFormElement>('controls');
const picker = byId<HTMLSelectElement>('examples');
const resetButton = byId<HTMLButtonElement>('reset');
const limitInputs = Object.keys(USUAL_LIMITS).map((name) => byId<HTMLInputElement>(name));
const shelf = new Shelf();
const workspace = new Workspace(keep);

function currentProject(): Project {
  const limits = Object.fromEntries(limitInputs.map(({ id, valueAsNumber }) => [id, valueAsNumber]));
  return { files: workspace.files, limits: limits as PageLimits };
}

function keep(): void {
  resetButton.disabled = false;
  if (!shelf.put(picker.value, currentProject()))
    notify('This browser is not keeping your work. Share gives a link to it.');
}

/** Only the page's own code runs unasked. */
function show(title: string): void {
  const project = shelf.get(title) as Project;
  shelf.shown = title;
  picker.replaceChildren(...shelf.titles.map((each) => new Option(each, each, false, each === title)));
  for (const input of limitInputs) input.value = `${project.limits[input.id as keyof PageLimits]}`;
  workspace.load(project.files);
  resetButton.textContent = shelf.isExample(title) ? 'Reset' : 'Delete';
  resetButton.disabled = shelf.isStock(title);
  notify();
  if (shelf.isStock(title)) run(project);
  else clear();
}

function reset(): void {
  const title = picker.value;
  if (!confirm(shelf.isExample(title) ? 'Drop your changes to this example?' : `Delete ${title}?`)) return;
  shelf.remove(title);
  show(shelf.shown);
}

const reasonOf = (error: unknown): string => (error instanceof Refusal ? error.message : 'It is cut short or damaged.');

async function openAddress(): Promise<void> {
  if (!isShared(location.hash)) return show(shelf.shown);
  try {
    const project = await projectIn(location.hash);
    const title = shelf.titleFor(project);
    // A reload is to show the edits that follow.
    if (shelf.put(title, project)) history.replaceState(null, '', location.pathname + location.search);
    show(title);
    notify('This code came from a link. Read it, then press Run.');
  } catch (error) {
    show(shelf.shown);
    notify(`The link could not be opened. ${reasonOf(error)}`);
  }
}

async function share(): Promise<void> {
  try {
    const value = await linkTo(currentProject());
    const box = element('input', { id: 'link', value, readOnly: true, ariaLabel: 'Link to this code' });
    const label = element('span', {}, 'Copy this link:');
    notify(label, box);
    box.select();
    navigator.clipboard?.writeText(value).then(
      () => label.replaceChildren('Copied:'),
      () => {},
    );
  } catch (error) {
    notify(reasonOf(error));
  }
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
    explaining(act);
  });
}

onSubmit(controls, () => run(currentProject()));
onSubmit(byId('new-file'), () => {
  const input = byId<HTMLInputElement>('file-name');
  workspace.open(input.value);
  input.value = '';
});
byId('stop').addEventListener('click', stop);
byId('share').addEventListener('click', share);
resetButton.addEventListener('click', reset);
picker.addEventListener('change', () => show(picker.value));
for (const input of limitInputs) input.addEventListener('input', keep);
addEventListener('keydown', onKey, { capture: true });
addEventListener('hashchange', () => isShared(location.hash) && openAddress());
openAddress();
