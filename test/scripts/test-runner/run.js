const { run } = require('node:test');
const { dot } = require('node:test/reporters');

const files = [require.resolve('./fixtures/marked.js')];

async function show(options) {
  for await (const { type, data } of run({ files, ...options })) {
    const { nesting, name, testNumber, line, details, counts, file } = data;
    const cause = details?.error?.cause;
    if (/pass|fail/.test(type)) console.log(type, nesting, name, testNumber, line, `${cause}`, cause?.limit);
    if (type === 'test:diagnostic' && nesting > 0) console.log(data.message);
    if (type === 'test:summary' && file === undefined) console.log(data.success, { ...counts });
  }
}

(async () => {
  await show({});
  await show({ only: true });
  const dots = await run({ files, testNamePatterns: /marked/ })
    .compose(dot)
    .toArray();
  console.log(dots.join(''));
})();
