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
  return Object.assign(fileInput(), { fd: 0 });
}

module.exports = { createStdin };
