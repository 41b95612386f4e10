const { JSDOM } = require('jsdom');

const page = `<style>p { color: red }</style><p id=a>Hello</p><script>
document.addEventListener('click', (event) => { event.target.textContent += ' ' + location.host; });
var fromScript = [window === this, typeof process];
</script>`;
const { window } = new JSDOM(page, { runScripts: 'dangerously', url: 'http://localhost/' });
window.document.querySelector('#a').click();
console.log(window.a.outerHTML, window.getComputedStyle(window.a).color, `${window.fromScript}`);
window.close();
