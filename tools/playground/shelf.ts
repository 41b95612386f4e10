/** The examples, and the code of the links that were opened, each with its edits. The browser keeps what has changed. */
import { EXAMPLES } from './examples.ts';
import { fromText, type Project, toText, USUAL_LIMITS } from './project.ts';

const [PROJECT_KEY, SHOWN_KEY] = ['minirt project: ', 'minirt shown'];

const STOCK = new Map<string, Project>(
  EXAMPLES.map(({ title, files, limits }) => [
    title,
    { files: Object.entries(files), limits: { ...USUAL_LIMITS, ...limits } },
  ]),
);

/** A browser may refuse storage, or have no more of it. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export class Shelf {
  /** What the browser would not keep lasts until the page is closed. */
  readonly #unkept = new Map<string, Project>();

  get titles(): string[] {
    const keys = withStorage(Object.keys)?.filter((key) => key.startsWith(PROJECT_KEY)) ?? [];
    const own = [...keys.map((key) => key.slice(PROJECT_KEY.length)), ...this.#unkept.keys()];
    own.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    return [...new Set([...STOCK.keys(), ...own])].filter((title) => this.get(title) !== undefined);
  }

  /** The one to open with. */
  get shown(): string {
    const { titles } = this;
    return titles.find((title) => title === withStorage((storage) => storage[SHOWN_KEY])) ?? (titles[0] as string);
  }

  set shown(title: string) {
    withStorage((storage) => storage.setItem(SHOWN_KEY, title));
  }

  get(title: string): Project | undefined {
    const kept = () => withStorage((storage) => fromText(storage[PROJECT_KEY + title]));
    return this.#unkept.get(title) ?? kept() ?? STOCK.get(title);
  }

  isExample(title: string): boolean {
    return STOCK.has(title);
  }

  /** Whether it is an example as the page came with it. */
  isStock(title: string): boolean {
    return this.get(title) === STOCK.get(title);
  }

  /** Returns whether the browser has kept it. */
  put(title: string, project: Project): boolean {
    this.#unkept.set(title, project);
    withStorage((storage) => {
      storage.setItem(PROJECT_KEY + title, toText(project));
      this.#unkept.delete(title);
    });
    return !this.#unkept.has(title);
  }

  remove(title: string): void {
    this.#unkept.delete(title);
    withStorage((storage) => storage.removeItem(PROJECT_KEY + title));
  }

  /** A title under which a link's project replaces nobody's work. */
  titleFor(project: Project): string {
    for (let number = 1; ; number++) {
      const title = `Shared link ${number}`;
      const there = this.get(title);
      if (there === undefined || toText(there) === toText(project)) return title;
    }
  }
}
