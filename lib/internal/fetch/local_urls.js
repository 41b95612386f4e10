// The URLs that `fetch` answers with no network.

const { Buffer } = require('buffer');
const { resolveObjectURL } = require('internal/blob');
const { Body } = require('internal/fetch/body');
const { receivedHeaders } = require('internal/fetch/headers');

/** @param {string} url without its fragment */
function readDataUrl(url) {
  const comma = url.indexOf(',');
  if (comma < 0) throw new Error('failed to fetch the data URL');
  const label = url.slice('data:'.length, comma).trim();
  const named = label.replace(/; *base64$/i, '');
  let content = require('querystring').unescapeBuffer(url.slice(comma + 1));
  if (named !== label)
    content = Buffer.from(require('internal/buffer/extras').atob(content.toString('latin1')), 'latin1');
  const [essence, ...parameters] = (named.startsWith(';') ? `text/plain${named}` : named)
    .split(';')
    .map((each) => each.trim());
  const isValid = /^[^\s/]+\/[^\s/]+$/.test(essence);
  const type = isValid ? [essence.toLowerCase(), ...parameters].join(';') : 'text/plain;charset=US-ASCII';
  return { status: 200, statusText: 'OK', raw: ['content-type', type], content };
}

/** @param {string} url @param {import('internal/fetch/request').RequestState} request */
function readBlobUrl(url, { method, headers }) {
  const blob = resolveObjectURL(url);
  if (blob === undefined || method !== 'GET') throw new Error('invalid method');
  const { size, type } = blob;
  if (!headers.has('range')) {
    return { status: 200, statusText: 'OK', raw: ['content-length', `${size}`, 'content-type', type], content: blob };
  }
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(/** @type {string} */ (headers.get('range'))) ?? [];
  const start = from ? Number(from) : Math.max(size - Number(to), 0);
  if (!(start < size)) throw new Error('failed to fetch the range');
  const content = blob.slice(start, from && to ? Number(to) + 1 : size);
  const range = `bytes ${start}-${start + content.size - 1}/${size}`;
  const raw = ['content-length', `${content.size}`, 'content-type', type, 'content-range', range];
  return { status: 206, statusText: 'Partial Content', raw, content };
}

/** @param {string} url @param {import('internal/fetch/request').RequestState} request */
function answerLocally(url, request) {
  if (url.startsWith('file:')) throw require('internal/errors').unsupported('Fetching a file: URL');
  if (!/^(data|blob):/.test(url)) throw new Error('unknown scheme');
  const { raw, content, ...head } = url.startsWith('data:') ? readDataUrl(url) : readBlobUrl(url, request);
  return { ...head, headers: receivedHeaders(raw), body: request.method === 'HEAD' ? null : new Body({ content }) };
}

module.exports = { answerLocally };
