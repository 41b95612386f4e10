const { validateString } = require('internal/validators');
const { Minimatch } = require('vendor/minimatch');

/** @param {string} pattern @param {string} [platform] whose paths it is to match */
const compileGlob = (pattern, platform = process.platform) =>
  new Minimatch(pattern, {
    nocase: process.platform === 'win32' || process.platform === 'darwin',
    nocaseMagicOnly: true,
    nocomment: true,
    nonegate: true,
    optimizationLevel: 2,
    platform: /** @type {import('minimatch').Platform} */ (platform),
    windowsPathsNoEscape: true,
  });

const MAX_KEPT = 64;

/** Programs match many paths against a few patterns. @type {Map<string, InstanceType<typeof Minimatch>>} */
const recent = new Map();

/** @param {string} path @param {string} pattern @param {'win32' | 'linux'} platform */
function matchesGlob(path, pattern, platform) {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  const glob = recent.get(platform + pattern) ?? compileGlob(pattern, platform);
  if (recent.size === MAX_KEPT) recent.clear();
  recent.set(platform + pattern, glob);
  return glob.match(path);
}

module.exports = { compileGlob, matchesGlob };
