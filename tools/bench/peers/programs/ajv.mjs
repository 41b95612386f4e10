// Compiles a schema and validates records with it.
import Ajv from 'ajv';
import { records } from './inputs/records.mjs';

const rows = records(20_000);
const schema = {
  type: 'object',
  required: ['id', 'name', 'email'],
  additionalProperties: false,
  properties: {
    id: { type: 'integer', minimum: 0 },
    name: { type: 'string', minLength: 3, maxLength: 40 },
    email: { type: 'string', pattern: '^[\\w.]+@\\w+\\.\\w{2,}$' },
    note: { type: 'string' },
    price: { type: 'number', maximum: 950 },
    active: { type: 'boolean' },
    tags: { type: 'array', items: { type: 'string' }, uniqueItems: true },
  },
};

export default () => {
  const validate = new Ajv({ allErrors: true, logger: false }).compile(schema);
  return rows.map((row) => (validate(row) ? 0 : validate.errors.length));
};
