/** The grammar of single lines of HTTP/1 (RFC 9112). Errors have the codes and reasons that Node reports. */

export const METHODS = (
  'ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY ' +
  'OPTIONS PATCH POST PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK ' +
  'UNLOCK UNSUBSCRIBE'
).split(' ');

export class ParseError extends Error {
  readonly code: string;
  /** Where in its line the fault is, if that is known. */
  readonly column: number | undefined;

  constructor(code: string, reason: string, column?: number) {
    super(reason);
    this.code = `HPE_${code}`;
    this.column = column;
  }
}

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_FIELD_TEXT = /[^\t\x20-\x7e\x80-\xff]/;
const VERSIONS = ['1.1', '1.0', '0.9', '2.0'];
const REQUEST_OPENINGS = METHODS.map((method) => `${method} `);
/** Node's parser knows RTSP's methods too, so it finds a fault only where they end as well. */
const OTHER_METHODS = 'ANNOUNCE DESCRIBE FLUSH PAUSE PLAY RECORD REDIRECT SETUP TEARDOWN'.split(' ');
const RESPONSE_OPENINGS = ['HTTP/', 'RTSP/', 'ICE/'];

export const isToken = (text: string): boolean => TOKEN.test(text);
export const isFieldText = (text: string): boolean => !NOT_FIELD_TEXT.test(text);

/** Refuses text that no more bytes could make into a start line, so that another protocol's client is not left waiting. */
export function checkOpening(text: string, isRequest: boolean): void {
  if (text.startsWith(isRequest ? 'GET ' : 'HTTP/')) return;
  const sharedLength = (opening: string): number => {
    let length = 0;
    while (length < opening.length && opening[length] === text[length]) length++;
    return length;
  };
  let longest = 0;
  for (const opening of isRequest ? REQUEST_OPENINGS : RESPONSE_OPENINGS) {
    const length = sharedLength(opening);
    if (length === opening.length || length === text.length) return;
    longest = Math.max(longest, length);
  }
  if (isRequest) {
    const column = Math.max(longest, ...OTHER_METHODS.map(sharedLength));
    throw new ParseError('INVALID_METHOD', 'Invalid method encountered', column);
  }
  throw new ParseError('INVALID_CONSTANT', 'Expected HTTP/, RTSP/ or ICE/', longest);
}

function checkVersion(version: string): string {
  if (!VERSIONS.includes(version)) throw new ParseError('INVALID_VERSION', 'Invalid HTTP version');
  return version;
}

export function parseRequestLine(line: string): [method: string, target: string, version: string] {
  const [, method = '', target = '', rest = ''] = /^([^ ]+) +([^ ]*) *(.*)$/s.exec(line) ?? [];
  const isWellFormed = method === 'CONNECT' ? target !== '' : /^([/*]|[a-z]+:\/\/)/i.test(target);
  if (!isWellFormed || /[\0-\x1f\x7f-\xff]/.test(target))
    throw new ParseError('INVALID_URL', 'Invalid char in url path');
  if (rest === '') return [method, target, '0.9'];
  if (rest[8] === '\r') throw new ParseError('STRICT', 'Expected CRLF after version');
  if (!rest.startsWith('HTTP/')) throw new ParseError('INVALID_CONSTANT', 'Expected HTTP/, RTSP/ or ICE/');
  return [method, target, checkVersion(rest.slice(5))];
}

export function parseStatusLine(line: string): [status: number, reason: string, version: string] {
  const [, version, rest = ''] = /^\w+\/([^ ]*)(.*)$/s.exec(line) ?? [];
  if (version === undefined) throw new ParseError('INVALID_CONSTANT', 'Expected HTTP/, RTSP/ or ICE/');
  checkVersion(version);
  if (!/^ \d{3}([ \r]|$)/.test(rest)) throw new ParseError('INVALID_STATUS', 'Invalid status code');
  if (rest.includes('\r\r') || rest.endsWith('\r'))
    throw new ParseError('INVALID_HEADER_TOKEN', 'Invalid header field char');
  if (rest.includes('\r')) throw new ParseError('STRICT', 'Expected LF after CR');
  return [Number(rest.slice(1, 4)), rest.slice(5), version];
}

export function bareFeedAfterStart(line: string, isRequest: boolean): ParseError {
  if (isRequest) return new ParseError('INVALID_VERSION', 'Expected CRLF after version');
  if (/^\S+ \d+$/.test(line)) return new ParseError('INVALID_STATUS', 'Invalid response status');
  return new ParseError('CR_EXPECTED', 'Missing expected CR after response line');
}

const isBlank = (code: number) => code === 32 || code === 9;

/** `String.prototype.trim` would also take characters that are data here. */
export function trimBlanks(text: string, from = 0): string {
  let start = from;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (end > start && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

export function checkFieldValue(value: string, isLenient: boolean): string {
  if (value.includes('\r')) throw new ParseError('LF_EXPECTED', 'Missing expected LF after header value');
  if (!isLenient && !isFieldText(value)) throw new ParseError('INVALID_HEADER_TOKEN', 'Invalid header value char');
  return value;
}

export function parseContentLength(value: string): number {
  if (value === '') throw new ParseError('INVALID_CONTENT_LENGTH', 'Empty Content-Length');
  if (!/^\d+$/.test(value)) throw new ParseError('INVALID_CONTENT_LENGTH', 'Invalid character in Content-Length');
  if (!Number.isSafeInteger(Number(value))) throw new ParseError('INVALID_CONTENT_LENGTH', 'Content-Length overflow');
  return Number(value);
}

const EXTENSION = /;[\w!#$%&'*+.^`|~-]+(?:=(?:"(?:[\t !#-[\]-~\x80-\xff]|\\[\t -~\x80-\xff])*"|[\w!#$%&'*+.^`|~-]*))?/y;

export function checkChunkOpening(text: string): void {
  if (!/^[\da-f]/i.test(text)) throw new ParseError('INVALID_CHUNK_SIZE', 'Invalid character in chunk size', 0);
}

export function parseChunkSize(line: string, isLenient: boolean): number {
  const [opening, digits = ''] = (isLenient ? /^([\da-f]*)[ \t]*/i : /^([\da-f]*)/i).exec(line) as string[];
  let at = (opening as string).length;
  if (line.includes('\r')) throw new ParseError('STRICT', 'Expected LF after chunk size');
  if (at < line.length && line[at] !== ';')
    throw new ParseError('INVALID_CHUNK_SIZE', 'Invalid character in chunk size', at);
  for (; at < line.length; at = EXTENSION.lastIndex) {
    EXTENSION.lastIndex = at;
    if (!EXTENSION.test(line)) throw new ParseError('STRICT', 'Invalid character in chunk extensions', at);
  }
  const size = Number.parseInt(digits, 16);
  if (!Number.isSafeInteger(size)) throw new ParseError('INVALID_CHUNK_SIZE', 'Chunk size overflow');
  return size;
}
