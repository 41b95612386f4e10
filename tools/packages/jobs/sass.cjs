const sass = require('sass');

const source = `@use "sass:math"; @use "sass:color";
@mixin column($n) { width: math.percentage(math.div($n, 12)); }
@for $n from 1 through 3 { .col-#{$n} { @include column($n); &:hover { color: color.adjust(#369, $lightness: 10%); } } }`;
console.log(sass.compileString(source).css);
