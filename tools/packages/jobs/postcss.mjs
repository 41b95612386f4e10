import postcss from 'postcss';

const toRem = {
  postcssPlugin: 'to-rem',
  Declaration(declaration) {
    declaration.value = declaration.value.replace(/(\d+)px/g, (_, pixels) => `${pixels / 16}rem`);
  },
};
const css = '@media (min-width: 1px) { a:hover { margin: 8px 24px /* gap */; color: red } }';
console.log((await postcss([toRem]).process(css, { from: 'in.css', to: 'out.css', map: { inline: true } })).css);
