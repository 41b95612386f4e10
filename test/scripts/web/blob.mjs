const blob = new Blob(['héllo ', new Uint8Array([119, 111]), new Blob(['rld'])], { type: 'Text/Plain' });
console.log(blob, await blob.text(), await blob.slice(-5, -1).text(), await blob.slice(1, 2).bytes());
console.log(await new Response(blob.stream()).text());
console.log(structuredClone(new File([blob], 'a.txt', { lastModified: 5 })));

const url = URL.createObjectURL(blob);
console.log(await (await fetch(url)).text());
URL.revokeObjectURL(url);
await fetch(url).catch((error) => console.log(error.message));
