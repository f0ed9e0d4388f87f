openapi: 3.1.0
info: { title: Shop, version: "1" }
servers: [{ url: https://shop.test }]
paths:
  /orders: list and create
  /customers:
    post:
      parameters:
        - { name: customer, in: payload, required: true }
        - { name: My Header, in: header }
    fetch:
      operationId: fetchCustomers
