// Renders a tree of components to HTML.
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { records } from './inputs/records.mjs';

const rows = records(3000);
const Tag = ({ text }) => h('li', { class: 'tag' }, text);
const Card = ({ name, email, note, price, active, tags }) =>
  h(
    'article',
    { class: active ? 'on' : 'off', style: { marginTop: 4, opacity: active ? 1 : 0.5 } },
    h('h2', null, h('a', { href: `mailto:${email}` }, name)),
    h('p', null, note, ' ', price),
    h('ul', null, ...tags.map((text) => h(Tag, { text }))),
  );

export default () => renderToString(h('main', null, ...rows.map((row) => h(Card, row))));
