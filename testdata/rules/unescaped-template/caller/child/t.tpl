${host}:${port}
