openapi: 3.1.0
info: { title: Shop, version: "1" }
servers: [{ url: https://shop.test }]
paths:
  /orders/{id}:
    get:
      operationId: order
      summary: One
      summary: Two
      security: [{ key: [] }]
  orders/:id/items:
    get:
      operationId: order
      parameters:
        - { name: id, in: path, style: deepObject }
