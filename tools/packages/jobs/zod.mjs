import { z } from 'zod';

const Order = z.object({
  id: z.uuid(),
  count: z.coerce.number().int().positive(),
  items: z.array(
    z.discriminatedUnion('kind', [z.object({ kind: z.literal('book') }), z.object({ kind: z.literal('pen') })]),
  ),
});
console.log(Order.parse({ id: '123e4567-e89b-42d3-a456-426614174000', count: '2', items: [{ kind: 'pen' }] }));
console.log(
  z.prettifyError(Order.safeParse({ id: 'x', count: -1, items: [{}] }).error),
  JSON.stringify(z.toJSONSchema(Order)),
);
