import { Readable } from 'node:stream';
import { parse } from 'csv-parse';

const lines = ['\ufeffid,text\r\n', ...Array.from({ length: 5000 }, (_, id) => `${id},"a ""b"",\n${id}"\r\n`)];
const rows = await Readable.from(lines)
  .pipe(parse({ bom: true, columns: true, cast: true }))
  .toArray();
console.log(rows.length, rows.at(-1));
