# A small contract for the tutorial. `opuntia sandbox --port 4010` serves this API.
openapi: 3.1.0
info: { title: Shop, version: '1' }
servers: [{ url: 'http://127.0.0.1:4010/public_api' }]
security: [{ token: [] }]

components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Named: { type: object, properties: { name: { type: string } } }
    Order:
      type: object
      properties:
        id: { type: string }
        status: { type: string }
        amount: { type: string }
        customer: { $ref: '#/components/schemas/Named' }
        product: { $ref: '#/components/schemas/Named' }

paths:
  /orders/:
    get:
      operationId: list_orders
      tags: [orders]
      summary: List orders
      parameters:
        - { name: status, in: query, schema: { type: string } }
        - { name: search, in: query, schema: { type: string } }
        - { name: page, in: query, schema: { type: integer, minimum: 1 } }
        - { name: limit, in: query, schema: { type: integer, maximum: 100 } }
      responses:
        '200':
          description: A page of orders
          content:
            application/json:
              schema:
                type: object
                properties:
                  count: { type: integer }
                  next: { type: [string, 'null'] }
                  results: { type: array, items: { $ref: '#/components/schemas/Order' } }

  /orders/{id}/:
    get:
      operationId: get_order
      tags: [orders]
      summary: Get an order
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200':
          description: The order
          content: { application/json: { schema: { $ref: '#/components/schemas/Order' } } }

  /orders/{id}/refund/:
    post:
      operationId: refund_order
      tags: [orders]
      summary: Refund an order
      parameters: [{ $ref: '#/components/parameters/Id' }]
      responses:
        '200': { description: The refund has begun }

  /products/:
    post:
      operationId: create_product
      tags: [products]
      summary: Create a product
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, description, price]
              properties: { name: { type: string }, description: { type: string }, price: { type: number } }
      responses:
        '201': { description: The product }
