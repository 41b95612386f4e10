// Parses 100,000 rows of CSV.
import Papa from 'papaparse';
import { records } from './inputs/records.mjs';

const lines = records(1000).map(
  ({ id, name, email, note, price, active }) =>
    `${id},${name},${email},"${note.replaceAll('"', '""')}",${price},${active}\n`,
);
const text = `id,name,email,note,price,active\n${lines.join('').repeat(100)}`;

export default () => {
  const { data, errors } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return [data.length, errors, data.slice(-1000)];
};
