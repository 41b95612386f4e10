process.stdin.on('data', () => console.log('never')).on('end', () => console.log('end', process.stdin.fd));
