// Writes records as YAML and reads them back.
import { dump, load } from 'js-yaml';
import { records } from './inputs/records.mjs';

const rows = records(600);

export default () => load(dump(rows));
