const { bufferCount, catchError, concatMap, from, interval, map, of, scan, take, throwError } = require('rxjs');

interval(1)
  .pipe(
    take(6),
    concatMap((number) => (number < 5 ? from(Promise.resolve(number)) : throwError(() => new Error('five')))),
    scan((sum, number) => sum + number),
    bufferCount(2),
    map(String),
    catchError((error) => of(error.message)),
  )
  .subscribe({ next: console.log, complete: () => console.log('done') });
