// `NODE_V8_COVERAGE`: the files that c8 and its like read.

const { getFlag } = require('internal/process/start');
const sourceMaps = require('internal/source_map/cache');

/** Only while it is on. @type {typeof import('./coverage') | undefined} */
let coverage;
let lastWritten = 0;

const folder = () => `${getFlag('coverage')}`;

function takeCoverage() {
  if (coverage === undefined) return;
  const fs = require('fs');
  const result = coverage.take();
  const maps = result.flatMap(({ url }) => {
    const map = sourceMaps.findSourceMap(url);
    return map ? [[url, { lineLengths: map.lineLengths, data: map.payload, url: null }]] : [];
  });
  const report = {
    result,
    timestamp: coverage.timestamp(),
    'source-map-cache': maps.length > 0 ? Object.fromEntries(maps) : undefined,
  };
  lastWritten = Math.max(Date.now(), lastWritten + 1);
  const name = `coverage-${process.pid}-${lastWritten}-${require('worker_threads').threadId}.json`;
  try {
    /** @type {Function} */ (fs.mkdirSync)(folder(), { recursive: true });
    fs.writeFileSync(require('path').join(folder(), name), JSON.stringify(report));
  } catch (error) {
    internalBinding('stdio').write(2, `minirt: NODE_V8_COVERAGE: ${/** @type {Error} */ (error).message}\n`);
  }
}

function stopCoverage() {
  coverage?.stop();
  coverage = undefined;
}

function startCoverage() {
  coverage = require('internal/inspector/coverage');
  process.env.NODE_V8_COVERAGE = folder();
  coverage.start();
  sourceMaps.rememberAlways();
  require('internal/inspector/ending').atExit.unshift(takeCoverage);
}

module.exports = { startCoverage, stopCoverage, takeCoverage };
