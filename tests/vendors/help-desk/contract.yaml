# A help desk of our own invention, shaped so that the calls in 6MM's documentation apply to it. It is not 6MM's API.
openapi: 3.1.0
info: { title: Help desk, version: 1.0.0 }
servers:
  - url: https://help-desk.example.com/api/v1
security:
  - token: []
paths:
  /knowledge/categories:
    get:
      operationId: knowledgeGetCategories
      summary: List the categories of the knowledge base
      responses:
        '200':
          description: Every category.
          content:
            application/json:
              schema:
                type: array
                items: { type: object, properties: { id: { type: integer }, name: { type: string } } }
  /knowledge/articles:
    post:
      operationId: knowledgeCreateArticle
      summary: Create an article
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/Article' } } }
      responses:
        '201': { $ref: '#/components/responses/Article' }
  /knowledge/articles/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      operationId: knowledgeGetArticle
      summary: Read an article
      responses:
        '200': { $ref: '#/components/responses/Article' }
    delete:
      operationId: knowledgeDeleteArticle
      summary: Delete an article
      responses:
        '204': { description: Deleted. }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  responses:
    Article:
      description: The article.
      content: { application/json: { schema: { $ref: '#/components/schemas/Article' } } }
  schemas:
    Article:
      type: object
      required: [title, content, categoryId]
      properties:
        id: { type: integer, readOnly: true }
        title: { type: string }
        content: { type: string }
        categoryId: { type: integer }
        status: { type: string, enum: [draft, published] }
        views: { type: integer, readOnly: true }
