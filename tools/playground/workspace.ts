import { javascript } from '@codemirror/lang-javascript';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { byId, element, explaining } from './dom.ts';
import { checkIsFree, Refusal, tidyName } from './names.ts';
import { MOST_FILES, type Project } from './project.ts';

interface File {
  name: string;
  state: EditorState;
}

const byName = new Compartment();

function extensionsFor(name: string): Extension {
  const language = /\.([cm]?[jt]s|json)$/.test(name) ? javascript({ typescript: name.endsWith('ts') }) : [];
  return [language, EditorView.contentAttributes.of({ 'aria-label': name })];
}

const fileOf = (name: string, doc: string): File => ({
  name,
  state: EditorState.create({ doc, extensions: [basicSetup, oneDark, byName.of(extensionsFor(name))] }),
});

/** Several files in one editor, each with its own cursor and history. The first is the one that runs. */
export class Workspace {
  readonly #onChange: () => void;
  readonly #view = new EditorView({
    parent: byId('editor'),
    dispatchTransactions: (transactions, view) => {
      view.update(transactions);
      this.#open.state = view.state;
      if (transactions.some(({ docChanged }) => docChanged)) this.#onChange();
    },
  });
  #files: File[] = [];
  #open = fileOf('', '');

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get files(): Project['files'] {
    return this.#files.map(({ name, state }) => [name, state.doc.toString()]);
  }

  load(files: Project['files']): void {
    this.#files = files.map(([name, text]) => fileOf(name, text));
    this.#show(this.#files[0] as File);
  }

  /** Makes the file if there is none of that name. */
  open(typed: string): void {
    const name = tidyName(typed);
    this.#show(this.#files.find((file) => file.name === name) ?? this.#add(name));
    this.#view.focus();
  }

  #add(name: string): File {
    if (this.#files.length >= MOST_FILES) throw new Refusal(`There can be ${MOST_FILES} files at most.`);
    const file = fileOf(name, '');
    checkIsFree(name, this.#namesBut(file));
    this.#files.push(file);
    this.#onChange();
    return file;
  }

  #namesBut(file: File): string[] {
    return this.#files.filter((other) => other !== file).map(({ name }) => name);
  }

  #rename(file: File, typed: string): void {
    const name = tidyName(typed);
    checkIsFree(name, this.#namesBut(file));
    if (name === file.name) return;
    file.name = name;
    file.state = file.state.update({ effects: byName.reconfigure(extensionsFor(name)) }).state;
    this.#view.setState(this.#open.state);
    this.#onChange();
  }

  #remove(file: File): void {
    if (file.state.doc.length > 0 && !confirm(`Delete ${file.name}?`)) return;
    this.#files = this.#files.filter((other) => other !== file);
    this.#show(file === this.#open ? (this.#files[0] as File) : this.#open);
    this.#onChange();
  }

  #show(file: File): void {
    this.#open = file;
    this.#view.setState(file.state);
    const tabs = this.#files.map((each) => this.#tabOf(each));
    const bar = byId('tabs');
    bar.replaceChildren(...tabs);
    // Not `scrollIntoView`, which would move the page too.
    bar.scrollTop = (tabs[this.#files.indexOf(file)] as HTMLElement).offsetTop;
  }

  #tabOf(file: File): HTMLElement {
    const { name } = file;
    const isOpen = file === this.#open;
    const tab = element('span', { className: 'tab' });
    const button = (title: string, text: string, onclick: () => void) =>
      element('button', { title, ariaLabel: title, onclick }, text);
    const opener = button(name, name, () => this.open(name));
    opener.ariaCurrent = `${isOpen}`;
    tab.append(opener);
    if (isOpen) tab.append(button(`Rename ${name}`, '✎', () => this.#askForName(file, tab)));
    if (file !== this.#files[0]) tab.append(button(`Delete ${name}`, '×', () => this.#remove(file)));
    return tab;
  }

  /** Enter keeps the box open while the name is refused. Leaving it takes the name if it can, and Escape never does. */
  #askForName(file: File, tab: HTMLElement): void {
    const input = element('input', {
      value: file.name,
      ariaLabel: 'New name',
      autocapitalize: 'off',
      spellcheck: false,
    });
    const rename = () => explaining(() => this.#rename(file, input.value));
    const close = () => {
      input.onblur = null;
      tab.replaceWith(this.#tabOf(file));
    };
    input.onblur = () => {
      rename();
      close();
    };
    input.onkeydown = (event) => {
      if (event.key !== 'Escape' && !(event.key === 'Enter' && rename())) return;
      // The editor would add a line.
      event.preventDefault();
      close();
      this.#view.focus();
    };
    tab.replaceChildren(input);
    input.focus();
    input.select();
  }
}
