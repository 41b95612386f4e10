// Work for after the program's own `exit` listeners, however it ends.

const binding = internalBinding('process');
const { exit } = binding;

/** @type {(() => void)[]} */
const atExit = [];

function finish() {
  for (const work of atExit.splice(0)) work();
}

binding.exit = (code) => {
  finish();
  exit(code);
};

module.exports = { atExit, finish };
