const date = new Date('2024-07-01T12:00:00Z');
for (const zone of ['Asia/Tokyo', 'America/New_York', 'UTC']) {
  process.env.TZ = zone;
  console.log(zone, date.getHours(), date.getTimezoneOffset());
}
