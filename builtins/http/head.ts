import { checkFieldValue, isToken, ParseError, parseContentLength, trimBlanks } from './syntax.ts';

/** What the guest would otherwise search the header fields for. */
export const FACTS = {
  keepsAlive: 1,
  isUpgrade: 2,
  hasHost: 4,
  hasExpect: 8,
  declaresBody: 16,
  hasTe: 32,
} as const;

const listItems = (value: string) => value.split(',').map((item) => trimBlanks(item).toLowerCase());

/** The header or trailer fields of one message, and what they say of its framing. Ambiguous framing is refused. */
export class Fields {
  /** Names and values by turns. */
  readonly raw: string[] = [];
  contentLength: number | undefined;
  hasCoding = false;
  isChunked = false;
  facts = 0;
  readonly connection: string[] = [];
  hasUpgrade = false;
  readonly #isRequest: boolean;
  readonly #isLenient: boolean;

  constructor(isRequest: boolean, isLenient: boolean) {
    this.#isRequest = isRequest;
    this.#isLenient = isLenient;
  }

  addLine(line: string): void {
    const { raw } = this;
    const isFolded = line[0] === ' ' || line[0] === '\t';
    if (isFolded && this.#isLenient && raw.length > 0) {
      raw[raw.length - 1] += ` ${checkFieldValue(trimBlanks(line), true)}`;
      return;
    }
    if (line[0] === ' ' && raw.length === 0)
      throw new ParseError('UNEXPECTED_SPACE', 'Unexpected space after start line', 0);
    if (isFolded) throw new ParseError('INVALID_HEADER_TOKEN', 'Unexpected whitespace after header value', 0);
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0));
    if (!isToken(name)) throw new ParseError('INVALID_HEADER_TOKEN', 'Invalid header token');
    raw.push(name, checkFieldValue(trimBlanks(line, colon + 1), this.#isLenient));
  }

  /** Call it once all lines are in, since a folded line can change the field before it. */
  interpret(): void {
    const { raw } = this;
    for (let index = 0; index < raw.length; index += 2) {
      const value = raw[index + 1] as string;
      switch ((raw[index] as string).toLowerCase()) {
        case 'host':
          this.facts |= FACTS.hasHost;
          break;
        case 'expect':
          this.facts |= FACTS.hasExpect;
          break;
        case 'te':
          this.facts |= FACTS.hasTe;
          break;
        case 'upgrade':
          this.hasUpgrade ||= value !== '';
          break;
        case 'connection':
        case 'proxy-connection':
          for (const item of listItems(value)) this.connection.push(item);
          break;
        case 'content-length':
          this.#addContentLength(value);
          break;
        case 'transfer-encoding':
          this.#addCodings(value);
      }
    }
  }

  #addContentLength(value: string): void {
    if (this.hasCoding && !this.#isLenient) {
      throw new ParseError('INVALID_CONTENT_LENGTH', "Content-Length can't be present with Transfer-Encoding");
    }
    if (this.contentLength !== undefined) throw new ParseError('UNEXPECTED_CONTENT_LENGTH', 'Duplicate Content-Length');
    this.contentLength = parseContentLength(value);
    this.facts |= FACTS.declaresBody;
  }

  #addCodings(value: string): void {
    if (this.contentLength !== undefined && !this.#isLenient) {
      throw new ParseError('INVALID_TRANSFER_ENCODING', "Transfer-Encoding can't be present with Content-Length");
    }
    for (const coding of listItems(value)) {
      if (this.isChunked && this.#isRequest && !this.#isLenient) {
        throw new ParseError('INVALID_TRANSFER_ENCODING', 'Invalid `Transfer-Encoding` header value');
      }
      this.isChunked = coding === 'chunked';
    }
    this.hasCoding = true;
    this.facts |= FACTS.declaresBody;
  }
}
