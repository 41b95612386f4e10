// A FormData as a body, and back.

const { Buffer } = require('buffer');
const { Blob, File, decodeText } = require('internal/blob');
const { FormData } = require('internal/fetch/form_data');

const CRLF = '\r\n';

/** @param {string} text */
const withCrlf = (text) => text.replace(/\r\n|\r|\n/g, CRLF);
/** @param {string} name */
const escapeName = (name) => name.replace(/["\r\n]/g, (character) => encodeURIComponent(character));
/** @param {string} name */
const unescapeName = (name) => name.replace(/%(22|0D|0A)/gi, (sequence) => decodeURIComponent(sequence));

/** @param {Iterable<import('internal/fetch/form_data').Entry>} form @returns {{ content: InstanceType<typeof Blob>, type: string }} a blob that shares the files' bytes */
function encodeForm(form) {
  // Whoever could guess the boundary could write a value that adds fields.
  const secret = require('buffer').Buffer.alloc(12);
  internalBinding('random').fillOwn(secret);
  const boundary = `----formdata-minirt-${secret.toString('hex')}`;
  const parts = [];
  for (const [name, value] of form) {
    parts.push(`--${boundary}${CRLF}Content-Disposition: form-data; name="${escapeName(withCrlf(name))}"`);
    if (typeof value === 'string') {
      parts.push(CRLF + CRLF + withCrlf(value) + CRLF);
    } else {
      const filename = value.name ? `; filename="${escapeName(value.name)}"` : '';
      parts.push(
        `${filename}${CRLF}Content-Type: ${value.type || 'application/octet-stream'}${CRLF}${CRLF}`,
        value,
        CRLF,
      );
    }
  }
  parts.push(`--${boundary}--${CRLF}`);
  return { content: new Blob(parts), type: `multipart/form-data; boundary=${boundary}` };
}

/** @param {string} header @returns {Map<string, string>} by lower-case name */
function parametersOf(header) {
  const matches = header.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g);
  return new Map(Array.from(matches, (match) => [match[1].toLowerCase(), match[2] ?? match[3]]));
}

/** @param {string} reason */
const malformed = (reason) => new TypeError('Failed to parse body as FormData.', { cause: new TypeError(reason) });

/** @param {InstanceType<typeof FormData>} form @param {NodeBuffer} part the bytes between two boundaries */
function addPart(form, part) {
  const headEnd = part.indexOf(CRLF + CRLF);
  if (headEnd < 0) throw malformed('expected a blank line after the headers of a part');
  const head = part.toString('utf8', 0, headEnd);
  /** @param {string} name */
  const header = (name) => new RegExp(`^${name}:(.*)`, 'im').exec(head)?.[1].trim();
  const parameters = parametersOf(header('content-disposition') ?? '');
  const name = parameters.get('name');
  if (name === undefined) throw malformed('a part has no name');
  let content = part.subarray(headEnd + 4);
  if (header('content-transfer-encoding') === 'base64') content = Buffer.from(content.toString('latin1'), 'base64');
  const extended = parameters.get('filename*')?.replace(/^utf-8'[^']*'/i, '');
  const filename = extended === undefined ? parameters.get('filename') : require('querystring').unescape(extended);
  const type = header('content-type') ?? 'text/plain';
  form.append(
    unescapeName(name),
    filename === undefined ? content.toString() : new File([content], unescapeName(filename), { type }),
  );
}

/** @param {NodeBuffer} bytes @param {string | undefined} boundary */
function parseMultipart(bytes, boundary) {
  if (!boundary) throw malformed('missing boundary in content-type header');
  const form = new FormData();
  const delimiter = Buffer.from(`${CRLF}--${boundary}`, 'latin1');
  const first = bytes.indexOf(delimiter.subarray(2));
  if (first < 0) throw malformed('no boundary found');
  for (let start = first + delimiter.length - 2; bytes.toString('latin1', start, start + 2) !== '--'; ) {
    const end = bytes.indexOf(delimiter, start);
    if (end < 0) throw malformed('expected a closing boundary');
    addPart(form, bytes.subarray(start, end));
    start = end + delimiter.length;
  }
  return form;
}

/** @param {Uint8Array} bytes @param {string} type the content type */
function parseForm(bytes, type) {
  if (/^multipart\/form-data\s*(;|$)/i.test(type)) {
    return parseMultipart(
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      parametersOf(type).get('boundary'),
    );
  }
  if (!/^application\/x-www-form-urlencoded\s*(;|$)/i.test(type)) {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const form = new FormData();
  const pairs = /** @type {Iterable<string[]>} */ (
    /** @type {unknown} */ (new (require('url').URLSearchParams)(decodeText(bytes)))
  );
  for (const [name, value] of pairs) form.append(name, value);
  return form;
}

module.exports = { encodeForm, parseForm };
