// Validates records.
import { z } from 'zod';
import { records } from './inputs/records.mjs';

const rows = records(10_000);
const schema = z.object({
  id: z.number().int().nonnegative(),
  name: z.string().min(3).max(40),
  email: z.email(),
  note: z.string().optional(),
  price: z.number().max(950),
  active: z.boolean(),
  tags: z.array(z.string()).max(3),
});

export default () => rows.map((row) => schema.safeParse(row).error?.issues.length ?? 0);
