import { Refusal } from './names.ts';

export const byId = <E extends HTMLElement>(id: string): E => document.getElementById(id) as E;

/** A string among the children becomes a text node, so nothing that a guest wrote is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'style'> & { style: string }>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** A line from the page, above the panels. */
export const notify = (...content: (Node | string)[]): void => byId('notice').replaceChildren(...content);

/** Shows why `act` was refused, if it was. Returns whether it was done. */
export function explaining(act: () => void): boolean {
  notify();
  try {
    act();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message);
    return false;
  }
}
