import { builtin } from './builtin.ts';

/** Each gives an empty string for a name that is not valid. */
export const domainToASCII = (domain: string): string => builtin('url').domainToASCII(domain);

export const domainToUnicode = (domain: string): string => builtin('url').domainToUnicode(domain);
