require('stream');
const parts = require('vendor/readable_stream');

/** @param {...unknown} stages the last may be `{ signal, end }` @returns {Promise<unknown>} */
function pipeline(...stages) {
  const { isIterable, isNodeStream, isWebStream } = parts.utils();
  const last = stages.at(-1);
  const hasOptions = typeof last === 'object' && last && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
  const options = hasOptions ? stages.pop() : undefined;
  return new Promise((resolve, reject) => {
    /** @param {unknown} error @param {unknown} value */
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    parts.pipeline().pipelineImpl(stages, settle, options);
  });
}

/** @type {(stream: unknown, options?: object) => Promise<void>} */
const finished = parts.endOfStream().finished;

module.exports = { finished, pipeline };
