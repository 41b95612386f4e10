const Turndown = require('turndown');

const page =
  '<h1>Title</h1><p>Some <b>bold</b> &amp; <a href="/x">linked</a> text<ol><li>one<li><code>two</code></ol><pre><code>a &lt; b</code></pre>';
console.log(new Turndown({ codeBlockStyle: 'fenced' }).turndown(page));
