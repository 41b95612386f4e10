const { unsupported } = require('internal/errors');
const { validateString } = require('internal/validators');

/** These tune V8's compilers and collector, and so change no result. */
const TUNING =
  /^(always-)?(opt|lazy|turbofan|maglev|sparkplug|liftoff|use-idle-notification|flush-bytecode|compilation-cache|optimize-for-size|(max|min)-semi-space-size|(turbo|wasm-tier|concurrent|incremental|parallel)-.*)$/;

/** As in V8, this is for the contexts that are made afterwards. */
const exposed = { gc: false };

/** @param {string} flags */
function setFlagsFromString(flags) {
  validateString(flags, 'flags');
  for (const flag of flags.match(/\S+/g) ?? []) {
    const [, negation, name] = /^-*(no-?)?([^=]*)/.exec(flag.replaceAll('_', '-')) ?? [];
    if (name === 'expose-gc') exposed.gc = negation === undefined;
    else if (name === 'abort-on-uncaught-exception') require('internal/process/start').setFlag(name, !negation);
    else if (!TUNING.test(name)) throw unsupported(`The V8 flag ${flag}`);
  }
}

module.exports = { exposed, setFlagsFromString };
