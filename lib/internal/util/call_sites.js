const { parseFrames, placeOf } = require('internal/call_site');
const { validateBoolean, validateInteger, validateObject } = require('internal/validators');

const { captureFrames } = internalBinding('engine');

const DEFAULT_COUNT = 10;
const MAX_COUNT = 200;

/** @type {Map<string, string>} */
const scriptIds = new Map();

/** @param {unknown} [frameCount] @param {unknown} [options] */
function getCallSites(frameCount = DEFAULT_COUNT, options = undefined) {
  const hasOnlyOptions = options === undefined && typeof frameCount === 'object';
  const [count, settings = {}] = hasOnlyOptions ? [DEFAULT_COUNT, frameCount] : [frameCount, options];
  validateObject(settings, 'options');
  if (settings.sourceMap !== undefined) validateBoolean(settings.sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, MAX_COUNT);
  const sites = parseFrames(captureFrames(MAX_COUNT, getCallSites, undefined)).filter((site) => site.getFileName());
  return sites.slice(0, count).map((site) => {
    const { file: scriptName, line, column } = placeOf(site, settings.sourceMap !== false);
    if (!scriptIds.has(scriptName)) scriptIds.set(scriptName, `${scriptIds.size + 1}`);
    return {
      __proto__: null,
      functionName: site.getFunctionName() ?? '',
      scriptId: scriptIds.get(scriptName),
      scriptName,
      lineNumber: line,
      columnNumber: column,
      column,
    };
  });
}

module.exports = { getCallSites };
