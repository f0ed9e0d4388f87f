openapi: 3.1.0
info: { title: Shop, version: "1" }
servers: [{ url: https://shop.test }]
paths:
  /orders:
    $ref: nowhere.yaml
  /customers:
    $ref: not-openapi.yaml#/customers
