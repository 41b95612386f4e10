import { expect, test } from 'vitest';
import { HttpParser } from '../../builtins/http/parser.ts';
import { seeded } from '../support/values.js';

/** The messages in `text`, fed in pieces of `nextSize()` bytes, and the code of the error that stopped them. */
function parse(text, isRequest, nextSize = () => Infinity, maxHeaderSize = 16_384) {
  const parser = new HttpParser({ isRequest, maxHeaderSize, isLenient: false });
  const messages = [];
  for (let rest = Buffer.from(text, 'latin1'); rest.length > 0; ) {
    const piece = rest.subarray(0, nextSize());
    rest = rest.subarray(piece.length);
    for (let offset = 0; offset < piece.length; ) {
      const [kind, end, isLast, ...details] = parser.next(piece, offset, isRequest ? '' : 'GET');
      if (kind === 'error') return { messages, code: details[0] };
      if (kind === 'head') messages.push({ start: details.slice(1, 3), fields: details[4], body: '', trailers: [] });
      if (kind === 'body') messages.at(-1).body += piece.toString('latin1', details[0], end);
      if (kind === 'trailers') messages.at(-1).trailers = details[0];
      if (isLast) messages.at(-1).isComplete = true;
      offset = end;
    }
  }
  return { messages };
}

function randomMessage({ below, pick }, isRequest) {
  const textOf = (parts, most) => Array.from({ length: below(most) }, () => pick(parts)).join('');
  const someFields = () => Array.from({ length: below(4) }, () => [`X-${below(9)}`, `v${textOf([...'a :,\té'], 9)}.`]);
  const lines = (fields) =>
    `${fields.map(([name, value]) => `${name}:${pick(['', ' ', '\t '])}${value}\r\n`).join('')}\r\n`;
  const chunks = Array.from(
    { length: below(4) },
    () => `x${textOf(['\r\n', '0', '\0', '\xff', 'GET / HTTP/1.1'], 12)}`,
  );
  const body = chunks.join('');
  const isChunked = below(2) === 1;
  const start = isRequest
    ? [pick(['GET', 'POST', 'M-SEARCH']), `/${textOf([...'a/?%='], 9)}`]
    : [200 + below(3), 'All right'];
  const fields = [...someFields(), isChunked ? ['Transfer-Encoding', 'chunked'] : ['Content-Length', `${body.length}`]];
  const trailers = isChunked ? someFields() : [];
  const framed = chunks.map((chunk) => `${chunk.length.toString(16)}${pick(['', ';a', ';a="b;"'])}\r\n${chunk}\r\n`);
  const head = `${isRequest ? `${start.join(' ')} HTTP/1.1` : `HTTP/1.1 ${start.join(' ')}`}\r\n${lines(fields)}`;
  return {
    text: head + (isChunked ? `${framed.join('')}0\r\n${lines(trailers)}` : body),
    parsed: { start, fields: fields.flat(), body, trailers: trailers.flat(), isComplete: true },
  };
}

test('messages come out as they went in, however the input is cut', () => {
  const random = seeded(1);
  for (let round = 0; round < 500; round++) {
    const isRequest = round % 2 === 0;
    const sent = Array.from({ length: 1 + random.below(3) }, () => randomMessage(random, isRequest));
    const most = random.pick([1, 5, 1000]);
    const outcome = parse(sent.map(({ text }) => text).join(''), isRequest, () => 1 + random.below(most));
    expect(outcome).toEqual({ messages: sent.map(({ parsed }) => parsed) });
  }
});

test('a damaged message has one outcome, however the input is cut', () => {
  const random = seeded(2);
  const codes = new Set();
  for (let round = 0; round < 3000; round++) {
    const isRequest = round % 2 === 0;
    const { text } = randomMessage(random, isRequest);
    const at = random.below(text.length);
    const damaged = text.slice(0, at) + random.pick(['', ...'\r\n\0 :;9x']) + text.slice(at + random.below(2));
    const limit = random.pick([16_384, 16_384, 60]);
    const whole = parse(damaged, isRequest, undefined, limit);
    expect(
      parse(damaged, isRequest, () => 1 + random.below(4), limit),
      JSON.stringify(damaged),
    ).toEqual(whole);
    codes.add(whole.code);
  }
  expect(codes.size).toBeGreaterThan(10);
});

test.each([
  ['Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n', 'HPE_INVALID_TRANSFER_ENCODING'],
  ['Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n', 'HPE_INVALID_CONTENT_LENGTH'],
  ['Content-Length: 1\r\nContent-Length: 1\r\n\r\n', 'HPE_UNEXPECTED_CONTENT_LENGTH'],
  ['Content-Length: +1\r\n\r\n', 'HPE_INVALID_CONTENT_LENGTH'],
  ['Content-Length : 1\r\n\r\n', 'HPE_INVALID_HEADER_TOKEN'],
  ['A: b\r\n Content-Length: 1\r\n\r\n', 'HPE_INVALID_HEADER_TOKEN'],
  ['A: b\nContent-Length: 1\r\n\r\n', 'HPE_CR_EXPECTED'],
  ['A: b\rContent-Length: 1\r\n\r\n', 'HPE_LF_EXPECTED'],
  ['Transfer-Encoding: chunked, gzip\r\n\r\n', 'HPE_INVALID_TRANSFER_ENCODING'],
  ['Transfer-Encoding: xchunked\r\n\r\nx', 'HPE_INVALID_TRANSFER_ENCODING'],
  ['Transfer-Encoding: chunked\r\n\r\n1\nx\r\n', 'HPE_CR_EXPECTED'],
  ['Transfer-Encoding: chunked\r\n\r\n1\r\nxy', 'HPE_STRICT'],
  [`Transfer-Encoding: chunked\r\n\r\n${'f'.repeat(17)}\r\n`, 'HPE_INVALID_CHUNK_SIZE'],
  [`Transfer-Encoding: chunked\r\n\r\n1;${'a'.repeat(20_000)}`, 'HPE_CHUNK_EXTENSIONS_OVERFLOW'],
  ['A: b\r\n'.repeat(20_000), 'HPE_HEADER_OVERFLOW'],
])('a request that two parsers could frame differently, or with no end, is refused (%#)', (rest, code) => {
  const { messages, code: actual } = parse(`POST / HTTP/1.1\r\n${rest}`, true);
  expect([actual, messages.some(({ isComplete }) => isComplete)]).toEqual([code, false]);
});
