const Joi = require('joi');

const schema = Joi.object({
  email: Joi.string().email(),
  age: Joi.number().integer().min(0),
  site: Joi.string().uri(),
  at: Joi.date(),
});
console.log(schema.validate({ email: 'a@example.com', age: '4', at: '2024-01-02' }));
console.log(schema.validate({ email: 'a@', age: -1.5, site: 'x y' }, { abortEarly: false }).error.message);
