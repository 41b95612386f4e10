/** The frame of the input itself, or of the REPL, and those below it. */
const OWN_FRAMES =
  /\n(?:\x1b\[\d+m)? +at (?:REPL\d+:|.*node:internal\/(?:repl\/|vm\/|language\/compiling)).*?( \{)?(?:\n(?:\x1b\[\d+m)? +at .*?( \{)?)*$/m;
/** What `vm` puts before the stack of a syntax error: the place, the line, and a caret. */
const EXCERPT = /^(?:REPL\d+:\d+\n|(.+:\d+\n))(.*\n\s*\^\n\n)/;

/** @param {unknown} error @param {(value: unknown) => string} writer */
function describeFailure(error, writer) {
  let shown;
  try {
    shown = writer(error);
  } catch {
    shown = 'a value that cannot be shown';
  }
  // With no frames to show, `inspect` puts an error in brackets.
  if (require('internal/class_of').classOf(error) === 'Error') shown = shown.replace(/^\[(.*?)\](?= \{\n|$)/s, '$1');
  const [whole = '', place = '', excerpt = ''] = EXCERPT.exec(shown) ?? [];
  // An error found after the input's last token has no line to quote.
  return `${place}${excerpt.startsWith('\n') ? '' : excerpt}Uncaught ${shown.slice(whole.length).replace(OWN_FRAMES, '$1$2')}\n`;
}

module.exports = { describeFailure };
