const Ajv = require('ajv');

const validate = new Ajv({ allErrors: true, useDefaults: true }).compile({
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', pattern: '^\\p{Lu}' },
    role: { enum: ['admin', 'user'], default: 'user' },
    reports: { type: 'array', items: { $ref: '#' } },
  },
  additionalProperties: false,
});
for (const data of [{ name: 'Émile' }, { name: 'x', extra: 1, reports: [{ role: 'none' }] }])
  console.log(validate(data), data, validate.errors);
