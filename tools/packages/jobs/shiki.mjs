import { codeToHtml } from 'shiki';

// By default it gives up on a line after half a second, which a busy machine can take to compile a grammar.
const options = { theme: 'nord', tokenizeTimeLimit: 0 };
console.log(await codeToHtml('const greet = (name) => `hi ${name}`; // déjà vu', { lang: 'js', ...options }));
console.log(await codeToHtml('def area(r: float):\n    return 3.14 * r ** 2', { lang: 'python', ...options }));
