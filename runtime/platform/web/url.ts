import punycode from 'punycode/punycode.es6.js';

/** Each gives an empty string for a name that is not valid. */
export function domainToASCII(domain: string): string {
  // The setter leaves the old name in place of a bad one, so it takes two different ones to tell.
  const [first, second] = ['a', 'b'].map((old) => Object.assign(new URL(`ws://${old}`), { hostname: domain }).hostname);
  // Chromium escapes a few characters that the standard forbids.
  return first === second && !first?.includes('%') ? (first as string) : '';
}

export const domainToUnicode = (domain: string): string => punycode.toUnicode(domainToASCII(domain));
