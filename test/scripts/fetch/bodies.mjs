for (const body of ['text', new URLSearchParams({ a: 'b c' }), new Blob(['x'], { type: 'a/b' }), Uint8Array.of(65)]) {
  const request = new Request('http://example.test/a#b', { method: 'post', body });
  const copy = request.clone();
  console.log(request.headers.get('content-type'), await request.text(), request.bodyUsed, await copy.bytes());
}

const response = Response.json({ a: 1 }, { status: 201, headers: { 'x-id': '7' } });
console.log(response);
console.log(await response.json(), response.body.locked);
await response.text().catch((error) => console.log(`${error}`));
console.log(await new Response('\ufeffno mark').text(), await new Response(null).arrayBuffer());
console.log(await new Response('', { headers: { 'content-type': 'Text/HTML; Charset="UTF-8"' } }).blob());
console.log(await (await fetch('data:text/plain;base64,aGk=')).text());
console.log(new Request('http://example.test/', { headers: { a: '1' }, redirect: 'manual' }));
