const v8 = require('node:v8');

function throughSerializer(value) {
  const serializer = new v8.Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  const bytes = serializer.releaseBuffer();
  console.log(bytes.toString('hex'));
  const deserializer = new v8.Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}

for (const copy of [throughSerializer, structuredClone]) {
  const buffer = new ArrayBuffer(4, { maxByteLength: 16 });
  const views = copy([new Uint16Array(buffer, 2), new Uint16Array(buffer, 2, 1), new DataView(buffer)]);
  views[0].buffer.resize(12);
  console.log(views.map((view) => view.byteLength));
}
console.log(v8.takeCoverage(), v8.stopCoverage());
