/** An incremental HTTP/1 parser. What it reports does not depend on where the input was cut. */
import { decode } from '../../runtime/platform/native.ts';
import { FACTS, Fields } from './head.ts';
import {
  bareFeedAfterStart,
  checkChunkOpening,
  checkOpening,
  ParseError,
  parseChunkSize,
  parseRequestLine,
  parseStatusLine,
} from './syntax.ts';

export interface ParserOptions {
  isRequest: boolean;
  maxHeaderSize: number;
  /** Node's `insecureHTTPParser`. */
  isLenient: boolean;
}

/** `end` is where the next call is to go on from, and `isLast` says that the message is complete. */
export type Step =
  | [kind: 'more', end: number, isLast: false, isInMessage: boolean]
  | [
      kind: 'head',
      end: number,
      isLast: boolean,
      facts: number,
      methodOrStatus: string | number,
      targetOrReason: string,
      version: string,
      fields: string[],
    ]
  | [kind: 'body', end: number, isLast: boolean, start: number]
  | [kind: 'trailers', end: number, isLast: true, fields: string[]]
  | [kind: 'error', end: number, isLast: false, code: string, reason: string];

type State =
  | 'start'
  | 'headers'
  | 'sized'
  | 'untilClose'
  | 'chunkSize'
  | 'chunk'
  | 'chunkEnd'
  | 'trailers'
  | 'unframed'
  | 'closed';

const CR = 13;
const LF = 10;
const MAX_CHUNK_LINE = 16 * 1024 + 16;
/** Node's limit counts the target, names and values, and not what stands around them. */
const START_LINE_FRAME = 'GET  HTTP/1.1'.length;
const FIELD_FRAME = ': '.length;
const FIELD_BYTES = 64;

export class HttpParser {
  readonly #options: ParserOptions;
  #state: State = 'start';
  /** The start of a line whose end has not arrived. */
  #partial = '';
  #headSize = 0;
  #startLine: [string | number, string, string] = ['', '', ''];
  #fields: Fields | undefined;
  #keepsAlive = true;
  #remaining = 0;
  #failure: ParseError | undefined;

  constructor(options: ParserOptions) {
    this.#options = options;
  }

  /** Roughly the memory that an unfinished head takes. */
  get heldBytes(): number {
    return this.#partial.length + (this.#fields ? this.#headSize + this.#fields.raw.length * FIELD_BYTES : 0);
  }

  /** Whether the input may end here. */
  get atEnd(): 'between' | 'completes' | 'cuts' {
    const state = this.#state;
    if (state === 'untilClose') return 'completes';
    return this.#failure || ((state === 'start' || state === 'closed') && this.#partial === '') ? 'between' : 'cuts';
  }

  /** Reads from `offset` up to the next thing to report. `requestMethod` is that of the request being answered. */
  next(bytes: Uint8Array, offset: number, requestMethod = ''): Step {
    let at = offset;
    let lineStart = offset;
    try {
      if (this.#failure) throw this.#failure;
      if (this.#state === 'unframed') {
        throw new ParseError('INVALID_TRANSFER_ENCODING', 'Request has invalid `Transfer-Encoding`');
      }
      while (at < bytes.length) {
        const state = this.#state;
        if (state === 'sized' || state === 'chunk' || state === 'untilClose') return this.#readBody(bytes.length, at);
        const isBetween = (state === 'start' || state === 'closed') && this.#partial === '';
        if (isBetween && (bytes[at] === CR || bytes[at] === LF)) {
          at++;
          continue;
        }
        if (state === 'closed') throw new ParseError('CLOSED_CONNECTION', 'Data after `Connection: close`');
        const lineFeed = bytes.indexOf(LF, at);
        const lineEnd = lineFeed < 0 ? bytes.length : lineFeed;
        // One byte past the limit is enough to refuse the line.
        const text = decode(bytes, 'latin1', at, Math.min(lineEnd, at + this.#longestLine + 1));
        lineStart = at - this.#partial.length;
        at = lineFeed < 0 ? lineEnd : lineEnd + 1;
        this.#addToLine(text);
        const step = lineFeed < 0 ? undefined : this.#endLine(at, requestMethod);
        if (step !== undefined) return step;
      }
      return ['more', at, false, this.atEnd !== 'between'];
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.#failure = error;
      this.#partial = '';
      this.#fields = undefined;
      const position =
        error.column === undefined
          ? at - (at < bytes.length || bytes[at - 1] === LF ? 1 : 0)
          : lineStart + error.column;
      return ['error', Math.max(position, 0), false, error.code, error.message];
    }
  }

  /** With its CR. */
  get #longestLine(): number {
    if (this.#state === 'chunkSize' || this.#state === 'chunkEnd') return MAX_CHUNK_LINE;
    const frame = this.#state === 'start' ? START_LINE_FRAME : FIELD_FRAME;
    return this.#options.maxHeaderSize - this.#headSize + frame;
  }

  #addToLine(text: string): void {
    const state = this.#state;
    const isYoung = this.#partial.length < START_LINE_FRAME;
    const line = this.#partial + text;
    this.#partial = line;
    if (state === 'start' && isYoung) checkOpening(line, this.#options.isRequest);
    if (state === 'chunkSize' && isYoung) checkChunkOpening(line);
    if (state === 'chunkEnd' && line !== '' && line !== '\r')
      throw new ParseError('STRICT', 'Expected LF after chunk data');
    if (this.#fields && isYoung && line.length > 1 && line[0] === '\r')
      throw new ParseError('STRICT', 'Expected LF after headers', 1);
    if (line.length <= this.#longestLine) return;
    throw state === 'chunkSize'
      ? new ParseError('CHUNK_EXTENSIONS_OVERFLOW', 'Chunk extensions overflow')
      : new ParseError('HEADER_OVERFLOW', 'Header overflow');
  }

  /** What is wrong inside a line is reported ahead of a wrong ending, since it comes first. */
  #endLine(end: number, requestMethod: string): Step | undefined {
    const { isRequest, isLenient } = this.#options;
    const state = this.#state;
    const hasReturn = this.#partial.endsWith('\r');
    const isWellEnded = hasReturn || isLenient;
    const line = hasReturn ? this.#partial.slice(0, -1) : this.#partial;
    this.#partial = '';
    if (state === 'start') {
      this.#startLine = isRequest ? parseRequestLine(line) : parseStatusLine(line);
      if (!isWellEnded) throw bareFeedAfterStart(line, isRequest);
      this.#beginFields('headers', Math.max(line.length - START_LINE_FRAME, 0));
    } else if (state === 'chunkEnd') {
      this.#state = 'chunkSize';
    } else if (state === 'chunkSize') {
      this.#remaining = parseChunkSize(line, isLenient);
      if (this.#remaining > 0) this.#state = 'chunk';
      else this.#beginFields('trailers', 0);
    } else if (line === '') {
      if (!isWellEnded) throw new ParseError('INVALID_HEADER_TOKEN', 'Invalid header field char');
      return this.#endFields(this.#fields as Fields, end, requestMethod);
    } else {
      this.#headSize += Math.max(line.length - FIELD_FRAME, 1);
      this.#fields?.addLine(line);
    }
    if (isWellEnded) return;
    throw new ParseError(
      'CR_EXPECTED',
      `Missing expected CR after ${state.startsWith('chunk') ? 'chunk size' : 'header value'}`,
    );
  }

  #beginFields(state: State, size: number): void {
    this.#state = state;
    this.#headSize = size;
    this.#fields = new Fields(this.#options.isRequest, this.#options.isLenient);
  }

  #endFields(fields: Fields, end: number, requestMethod: string): Step {
    const { isRequest, isLenient } = this.#options;
    this.#fields = undefined;
    this.#headSize = 0;
    fields.interpret();
    if (this.#state === 'trailers') {
      if (fields.facts & FACTS.declaresBody && !isLenient)
        throw new ParseError('INVALID_HEADER_TOKEN', 'Invalid trailer');
      this.#endMessage();
      return ['trailers', end, true, fields.raw];
    }
    const [first, second, version] = this.#startLine;
    const { connection } = fields;
    const asksToUpgrade = fields.hasUpgrade && connection.includes('upgrade') && (isRequest || first === 101);
    const isUpgrade = asksToUpgrade || (isRequest ? first : requestMethod) === 'CONNECT';
    const framing = this.#framingOf(fields, requestMethod);
    const isPersistent = !connection.includes('close') && (version === '1.1' || connection.includes('keep-alive'));
    this.#keepsAlive = isPersistent && framing !== 'untilClose';
    this.#remaining = fields.contentLength ?? 0;
    // An interim response says nothing of the connection that the final one follows on.
    if (framing !== undefined) this.#state = framing;
    else if (!isRequest && (first as number) < 200) this.#state = 'start';
    else this.#endMessage();
    const facts = fields.facts | (this.#keepsAlive ? FACTS.keepsAlive : 0) | (isUpgrade ? FACTS.isUpgrade : 0);
    return ['head', end, framing === undefined, facts, first, second, version, fields.raw];
  }

  /** Undefined for a message with no body. */
  #framingOf(fields: Fields, requestMethod: string): State | undefined {
    const { isRequest, isLenient } = this.#options;
    const status = this.#startLine[0] as number;
    if (!isRequest && (requestMethod === 'HEAD' || (status >= 100 && status < 200) || status === 204 || status === 304))
      return;
    if (fields.isChunked) return 'chunkSize';
    if (fields.hasCoding) return isRequest && !isLenient ? 'unframed' : 'untilClose';
    if (fields.contentLength === undefined) return isRequest ? undefined : 'untilClose';
    return fields.contentLength > 0 ? 'sized' : undefined;
  }

  #readBody(available: number, start: number): Step {
    if (this.#state === 'untilClose') return ['body', available, false, start];
    const end = Math.min(available, start + this.#remaining);
    this.#remaining -= end - start;
    const isLast = this.#remaining === 0 && this.#state === 'sized';
    if (isLast) this.#endMessage();
    else if (this.#remaining === 0) this.#state = 'chunkEnd';
    return ['body', end, isLast, start];
  }

  #endMessage(): void {
    this.#state = this.#keepsAlive || this.#options.isLenient ? 'start' : 'closed';
  }
}
