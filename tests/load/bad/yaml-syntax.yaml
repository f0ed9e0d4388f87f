openapi: 3.1.0
info:
  title: Shop: the API
