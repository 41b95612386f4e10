import { createElement as h, Suspense, use, useId, useState } from 'react';
import { renderToPipeableStream, renderToString } from 'react-dom/server';

const Counter = () => h('button', { type: 'button', id: useId(), style: { fontSize: 12 } }, useState('<1>')[0]);
console.log(renderToString(h(Counter)));
const later = new Promise((resolve) => setTimeout(resolve, 5, 'loaded'));
const page = renderToPipeableStream(
  h(
    Suspense,
    { fallback: 'wait' },
    h(() => h('p', null, use(later))),
  ),
  {
    onAllReady: () => page.pipe(process.stdout),
  },
);
