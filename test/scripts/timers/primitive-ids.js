const byNumber = setTimeout(() => console.log('never'), 1);
const byString = setInterval(() => console.log('never'), 1);
console.log(typeof +byNumber, +byNumber === +byNumber, +byNumber !== +byString);
clearTimeout(+byNumber);
clearInterval(`${byString}`);
