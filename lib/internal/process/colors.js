// How many colours a terminal has, as far as the environment tells.

const { validateInteger } = require('internal/validators');

/** @typedef {Record<string, string | undefined>} Variables */

const [NONE, BASIC, PALETTE, TRUE_COLOR] = [1, 4, 8, 24];

/** @type {Record<string, number>} */
const FORCED = { '': BASIC, true: BASIC, 1: BASIC, 2: PALETTE, 3: TRUE_COLOR };

/** Services that run builds, by the variable that each sets. */
const BUILD_SERVICES = {
  GITHUB_ACTIONS: TRUE_COLOR,
  GITEA_ACTIONS: TRUE_COLOR,
  CIRCLECI: TRUE_COLOR,
  APPVEYOR: PALETTE,
  BUILDKITE: PALETTE,
  DRONE: PALETTE,
  GITLAB_CI: PALETTE,
  TRAVIS: PALETTE,
};

/** The first that matches `TERM` decides. @type {[RegExp, number][]} */
const TERMINALS = [
  [/truecolor|^(xterm-kitty|mosh|terminator|rxvt-unicode-24bit)$/, TRUE_COLOR],
  [/^xterm-256/, PALETTE],
  [/ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)/, BASIC],
  [/^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/, BASIC],
];

/** @param {Variables} [env] @returns {number} bits */
function getColorDepth(env = process.env) {
  if (env.FORCE_COLOR !== undefined) return Object.hasOwn(FORCED, env.FORCE_COLOR) ? FORCED[env.FORCE_COLOR] : NONE;
  if (env.NODE_DISABLE_COLORS || env.NO_COLOR || env.TERM === 'dumb') return NONE;
  if (process.platform === 'win32' || env.TMUX) return TRUE_COLOR;
  if (env.CI !== undefined) return Object.entries(BUILD_SERVICES).find(([name]) => name in env)?.[1] ?? NONE;
  if (env.TERM_PROGRAM === 'Apple_Terminal') return PALETTE;
  if (env.TERM_PROGRAM === 'iTerm.app' || env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit') return TRUE_COLOR;
  const terminal = env.TERM?.toLowerCase() ?? '';
  return TERMINALS.find(([pattern]) => pattern.test(terminal))?.[1] ?? (env.COLORTERM ? BASIC : NONE);
}

/** @param {unknown} [count] @param {Variables} [env] @returns {boolean} */
function hasColors(count = 16, env = undefined) {
  if (typeof count === 'object' && count !== null && env === undefined)
    return hasColors(16, /** @type {Variables} */ (count));
  validateInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}

module.exports = { getColorDepth, hasColors };
