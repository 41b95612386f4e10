module.exports = { permissionApi() {} };
