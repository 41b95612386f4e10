process.on('uncaughtException', (error, origin) => console.log(origin, error.name, error.code, error.message));
Promise.reject(42);
Promise.reject({ plain: true });
