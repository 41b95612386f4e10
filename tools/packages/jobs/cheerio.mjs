import { load } from 'cheerio';

const $ = load('<ul id=fruit><li class="a">Apple &amp; pear<li>Kiwi<li data-n="3">Fig</ul><table><td>cell');
$('li:nth-child(odd)').addClass('odd').append('<b>!</b>');
console.log(
  $('li')
    .map((_, item) => $(item).text())
    .get(),
  $('[data-n]').data('n'),
  $.html(),
);
