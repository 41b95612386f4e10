/** Paths with forward slashes, as text. Nothing here looks at a file system. */

export const namesIn = (path: string): string[] => path.split('/').filter((name) => name !== '' && name !== '.');

export const childOf = (directory: string, name: string): string =>
  directory.endsWith('/') ? directory + name : `${directory}/${name}`;

export function parentOf(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/') end--;
  const slash = path.lastIndexOf('/', end - 1);
  return slash < 0 ? '.' : path.slice(0, Math.max(slash, 1));
}

export const lastName = (path: string): string => namesIn(path).at(-1) ?? '';

/** Keeps `..`, whose meaning depends on the links before it. */
export const fromDirectory = (directory: string, path: string): string =>
  path.startsWith('/') ? path : childOf(directory, path);

export function resolve(directory: string, path: string): string {
  const names: string[] = [];
  for (const name of namesIn(fromDirectory(directory, path))) {
    if (name === '..') names.pop();
    else names.push(name);
  }
  return `/${names.join('/')}`;
}

/** Whether `path` is `directory` or lies below it. Both are resolved. */
export const isWithin = (directory: string, path: string): boolean =>
  path.startsWith(directory) &&
  (path.length === directory.length || directory.endsWith('/') || path[directory.length] === '/');
