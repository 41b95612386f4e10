// Finds the host stream that TLS is to be put over.

const { Socket } = require('internal/net/socket');
const { StreamHandle } = require('internal/net/stream_handle');

const binding = internalBinding('tls');

/** @param {Stream & { _handle?: unknown }} stream @param {boolean} signs */
function isBare(stream, signs) {
  const handle = stream._handle;
  const isOpen = handle instanceof StreamHandle && handle.id !== 0;
  const isEmpty = stream.readableLength === 0 && stream.writableLength === 0;
  return isOpen && isEmpty && binding.canCover(handle.id, handle.bytesRead, signs);
}

/**
 * A socket with nothing in flight lends its own handle, so that only plain text reaches the guest, if the limits
 * allow. Any other stream's bytes are passed to and from the host.
 * @param {Stream & { _handle?: unknown }} stream
 * @param {Stream} owner the TLS socket
 * @param {boolean} signs whether its side of a handshake uses a private key
 * @returns {InstanceType<typeof StreamHandle>}
 */
function handleUnder(stream, owner, signs) {
  if (isBare(stream, signs)) return /** @type {InstanceType<typeof StreamHandle>} */ (stream._handle);
  const [outer, inner] = binding.openTunnel().map((id) => new StreamHandle(id));
  // Only the stream itself can tell whether more may come.
  outer.unref();
  inner.unref();
  const tunnel = new Socket({ handle: outer, allowHalfOpen: true });
  tunnel.on('error', (/** @type {Error} */ error) => owner.destroy(error));
  owner.once('close', () => tunnel.destroy());
  // The TLS socket has taken over this choice, and may have more to send once the peer is done.
  stream.allowHalfOpen = true;
  stream.pipe(tunnel).pipe(stream);
  return inner;
}

module.exports = { handleUnder };
