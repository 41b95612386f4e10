import { addBusinessDays, eachMonthOfInterval, format, formatDistance, parseISO } from 'date-fns';
import { fr } from 'date-fns/locale';

const start = parseISO('2024-02-28T10:30:00');
const end = addBusinessDays(start, 70);
console.log(
  eachMonthOfInterval({ start, end }).map((month) => format(month, 'PPPP', { locale: fr })),
  formatDistance(start, end),
);
