import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import JSZip from 'jszip';

const zip = new JSZip().file('été.txt', 'soleil '.repeat(1000), { date: new Date(Date.UTC(2024, 0)) });
const bytes = await buffer(zip.generateNodeStream({ compression: 'DEFLATE' }).pipe(new PassThrough()));
const read = await JSZip.loadAsync(bytes, { checkCRC32: true });
console.log(bytes.toString('base64'), Object.keys(read.files), (await read.file('été.txt').async('string')).length);
