import { v3, v4, v5, v7, validate, version } from 'uuid';

console.log(
  v3('minirt', v3.URL),
  v5('minirt', v5.URL),
  [v4(), v7()].map((id) => [validate(id), version(id)]),
);
