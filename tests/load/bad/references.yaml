openapi: 3.1.0
info: { title: Shop, version: "1" }
servers: [{ url: https://shop.test }]
paths:
  /orders:
    get:
      parameters:
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/loop'
      responses:
        200:
          $ref: '#/components/responses/missing'
components:
  parameters:
    loop:
      $ref: '#/components/parameters/loop'
