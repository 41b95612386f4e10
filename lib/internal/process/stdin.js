// `process.stdin`: a terminal, a socket over a pipe, or a plain stream over a file or a sandbox's `stdin` option.

const { request } = require('internal/loop/requests');

const binding = internalBinding('stdio');

function fileInput() {
  const stream = new (require('stream').Readable)({
    read() {
      request(binding.readFile, [], (error, chunk) => {
        if (error) stream.destroy(error);
        else stream.push(chunk.length > 0 ? chunk : null);
      });
    },
  });
  return stream;
}

function createStdin() {
  const kind = binding.kind(0);
  if (kind === 'file') return Object.assign(fileInput(), { fd: 0 });
  const { InputStream, ReadStream } = require('internal/process/input_stream');
  return kind === 'terminal' ? new ReadStream(0) : new InputStream();
}

module.exports = { createStdin };
