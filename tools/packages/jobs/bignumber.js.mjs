import BigNumber from 'bignumber.js';

const Precise = BigNumber.clone({ DECIMAL_PLACES: 400 });
console.log(
  Precise(2).sqrt().toFixed(),
  Precise('1.07').pow(300).toFormat(4),
  Precise(1).div(7).toString(36).slice(0, 50),
);
