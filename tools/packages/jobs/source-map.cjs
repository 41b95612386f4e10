const { SourceMapConsumer, SourceMapGenerator } = require('source-map');

const generator = new SourceMapGenerator({ file: 'out.js' });
for (let line = 1; line <= 2000; line++) {
  generator.addMapping({
    source: 'in.js',
    name: `n${line % 7}`,
    original: { line, column: 2 },
    generated: { line: 1, column: line * 9 },
  });
}
SourceMapConsumer.with(generator.toString(), null, (map) => {
  console.log(
    map.originalPositionFor({ line: 1, column: 5000 }),
    map.generatedPositionFor({ source: 'in.js', line: 70, column: 2 }),
  );
});
