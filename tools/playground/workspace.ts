import { javascript } from '@codemirror/lang-javascript';
import { EditorState } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { element } from './dom.ts';

function stateOf(name: string, doc: string): EditorState {
  const language = /\.([cm]?[jt]s|json)$/.test(name) ? javascript({ typescript: name.endsWith('ts') }) : [];
  const label = EditorView.contentAttributes.of({ 'aria-label': name });
  return EditorState.create({ doc, extensions: [basicSetup, oneDark, language, label] });
}

/** Several files in one editor, each with its own cursor and history. The first is the one that runs. */
export class Workspace {
  readonly tabs = element('div', { style: 'display: contents' });
  readonly view = new EditorView();
  readonly main: string;
  readonly #states: Map<string, EditorState>;
  #open: string;

  constructor(files: Record<string, string>) {
    this.#states = new Map(Object.entries(files).map(([name, text]) => [name, stateOf(name, text)]));
    this.main = Object.keys(files)[0] as string;
    this.#open = this.main;
    this.#show(this.main);
  }

  get files(): Record<string, string> {
    this.#save();
    return Object.fromEntries([...this.#states].map(([name, { doc }]) => [name, doc.toString()]));
  }

  /** Makes the file if there is none of that name. */
  open(name: string): void {
    this.#save();
    if (!this.#states.has(name)) this.#states.set(name, stateOf(name, ''));
    this.#show(name);
    this.view.focus();
  }

  #save(): void {
    this.#states.set(this.#open, this.view.state);
  }

  #remove(name: string): void {
    if (this.files[name] !== '' && !confirm(`Delete ${name}?`)) return;
    this.#states.delete(name);
    this.#show(name === this.#open ? this.main : this.#open);
  }

  #show(name: string): void {
    this.#open = name;
    this.view.setState(this.#states.get(name) as EditorState);
    this.tabs.replaceChildren(...[...this.#states.keys()].map((each) => this.#tabOf(each)));
  }

  #tabOf(name: string): HTMLElement {
    const opener = element('button', { ariaCurrent: `${name === this.#open}`, onclick: () => this.open(name) }, name);
    const remover = element('button', { ariaLabel: `Delete ${name}`, onclick: () => this.#remove(name) }, '×');
    return element('span', { className: 'tab' }, opener, name === this.main ? '' : remover);
  }
}
