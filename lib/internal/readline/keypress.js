const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { ESC, loneEscape, readKey } = require('internal/readline/keys');
const { StringDecoder } = require('string_decoder');

/** GNU Readline's. */
const ESCAPE_CODE_TIMEOUT = 500;

const decodedStreams = new WeakSet();

/**
 * Makes a stream emit 'keypress' for its data, for as long as something listens.
 * @param {Emitter} stream
 * @param {{ escapeCodeTimeout?: number, isCompletionEnabled?: boolean }} [owner]
 */
function emitKeypressEvents(stream, owner = {}) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const decoder = new StringDecoder('utf8');
  let unfinished = '';
  /** @type {unknown} */
  let timer;

  function giveUpWaiting() {
    const key = loneEscape(unfinished);
    unfinished = '';
    stream.emit('keypress', undefined, key);
  }

  /** @param {string | Uint8Array} data */
  function onData(data) {
    if (stream.listenerCount('keypress') === 0) return setDecoding(false);
    const text = unfinished + decoder.write(data);
    unfinished = '';
    clearTimeout(timer);
    for (let position = 0; position < text.length; ) {
      const key = readKey(text, position);
      if (key === undefined) {
        unfinished = text.slice(position);
        break;
      }
      position += key.sequence.length;
      // A tab in the middle of pasted text is a tab.
      owner.isCompletionEnabled = position === text.length;
      stream.emit('keypress', key.sequence[0] === ESC ? undefined : key.sequence, key);
    }
    owner.isCompletionEnabled = true;
    if (unfinished.endsWith(ESC)) timer = setTimeout(giveUpWaiting, owner.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT);
  }

  let isDecoding = false;
  /** @param {boolean} isWanted */
  function setDecoding(isWanted) {
    if (isWanted === isDecoding) return;
    isDecoding = isWanted;
    stream[isWanted ? 'on' : 'removeListener']('data', onData);
  }

  stream.on('newListener', (/** @type {unknown} */ name) => setDecoding(isDecoding || name === 'keypress'));
  setDecoding(stream.listenerCount('keypress') > 0);
}

module.exports = { ESCAPE_CODE_TIMEOUT, emitKeypressEvents };
