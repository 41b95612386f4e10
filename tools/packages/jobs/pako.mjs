import { gunzipSync } from 'node:zlib';
import { gzip, ungzip } from 'pako';

const text = Array.from({ length: 5000 }, (_, index) => `línea ${index ** 2}`).join('\n');
const packed = gzip(text);
console.log(packed.length, packed.subarray(10, 30), ungzip(packed).length, `${gunzipSync(packed)}` === text);
