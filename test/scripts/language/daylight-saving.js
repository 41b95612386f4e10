for (const zone of ['America/New_York', 'Australia/Lord_Howe']) {
  process.env.TZ = zone;
  for (const [month, day] of [
    [2, 10],
    [3, 7],
    [9, 6],
    [10, 3],
  ]) {
    console.log([1, 2, 3].map((hour) => new Date(2024, month, day, hour, 15).toISOString()).join(' '));
  }
  console.log(
    `${new Date('2024-07-01T12:00')}`,
    new Date('Jan 5 2024 10:00').getTime(),
    new Date(0).toLocaleString('de'),
  );
}
