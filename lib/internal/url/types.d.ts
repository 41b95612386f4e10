/** What `url.parse` gives. */
interface LegacyUrl
  extends Record<
    'protocol' | 'auth' | 'host' | 'port' | 'hostname' | 'hash' | 'search' | 'pathname' | 'path',
    string | null
  > {
  href: string | null;
  slashes: boolean | null;
  query: string | object | null;
  resolve(relative: unknown): string;
  resolveObject(relative: unknown): LegacyUrl;
}

/** A WHATWG URL, which may be of a script's own class. */
type UrlFields = Record<'href' | 'protocol' | 'hostname' | 'pathname' | 'search' | 'hash', string>;
