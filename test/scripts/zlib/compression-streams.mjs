const through = (parts, transform) => new Response(ReadableStream.from(parts).pipeThrough(transform)).bytes();

for (const format of ['gzip', 'deflate', 'deflate-raw', 'brotli']) {
  const packed = await through([Buffer.alloc(100_000, 'abc')], new CompressionStream(format));
  const unpack = (...parts) => through(parts, new DecompressionStream(format));
  console.log(format, (await unpack(packed)).length);
  await unpack(packed.subarray(0, 12)).catch((error) => console.log('cut short:', error.name));
  await unpack(Buffer.concat([packed, Buffer.from('junk')])).catch((error) => console.log('junk:', error.name));
}
