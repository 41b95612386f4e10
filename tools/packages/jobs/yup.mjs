import { array, number, object, string } from 'yup';

const schema = object({ name: string().trim().required(), scores: array(number().positive()).min(1) });
console.log(await schema.validate({ name: ' a ', scores: ['1', 2] }));
console.log(await schema.validate({ scores: [0] }, { abortEarly: false }).catch((error) => error.errors));
