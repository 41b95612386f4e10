const neighbour = Buffer.from('kept');
let turn = 0;
const stream = new ReadableStream({
  type: 'bytes',
  pull(controller) {
    if (++turn === 1) return controller.enqueue(Uint8Array.of(1, 2, 3));
    controller.byobRequest.view.fill(9);
    controller.byobRequest.respond(1);
  },
});
const reader = stream.getReader({ mode: 'byob' });
const given = new Uint8Array(2);
console.log(await reader.read(given), given.byteLength);
console.log(await reader.read(new Uint16Array(2), { min: 2 }));
console.log(await reader.read(Buffer.alloc(2)), `${neighbour}`);
