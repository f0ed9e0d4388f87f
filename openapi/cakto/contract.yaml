# A RECONSTRUCTION of Cakto's public API. It is not Cakto's own document, and it has never been run against the
# live service. `make use-cakto-contract` replaces it with the official file; docs/cakto.md has the sources.
#
# x-evidence rates an operation's method and path, and x-id-evidence its operation id:
#   docs      stated in Cakto's documentation
#   client    shown by third-party code that calls the API
#   inferred  follows from the framework's conventions, and was not observed
#   ours      (ids only) the real id is unknown, so we chose one
#
# Field lists are incomplete, so objects are open and a field is required only where the sources agree that it is.
# Summaries, scopes and risks are in overlay.yaml. A model reads each description, so doubts go in comments.
#
# Of what guides/ says, these rest on integrators' reports alone: that `grant_type` is refused, the five retries of a
# delivery, and every webhook event but purchase_approved, checkout_abandonment and refund_requested.
openapi: 3.0.3
info:
  title: Cakto API
  version: 1.0.0
  description: >-
    An unofficial reconstruction of Cakto's public API, from its documentation and from third-party integrations.
    It has not been checked against the live service.
servers:
  - url: https://api.cakto.com.br
security:
  - bearerToken: []

paths:
  /public_api/token/:
    post:
      operationId: token_create
      x-evidence: docs
      x-id-evidence: ours
      tags: [token]
      security: []
      requestBody:
        required: true
        content: { application/x-www-form-urlencoded: { schema: { $ref: '#/components/schemas/TokenRequest' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Token' } } }

  /public_api/products/:
    get:
      operationId: products_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [products]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
        - $ref: '#/components/parameters/Ordering'
        - { name: id, in: query, schema: { type: string }, description: Um ou mais valores separados por vírgula. }
        - { name: name, in: query, schema: { type: string }, description: Parte do nome. }
        - { name: status, in: query, schema: { type: string, pattern: '^((active|blocked|deleted)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: type, in: query, schema: { type: string, pattern: '^((unique|subscription)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: price, in: query, schema: { type: number } }
        - { name: price__gt, in: query, schema: { type: number } }
        - { name: price__gte, in: query, schema: { type: number } }
        - { name: price__lt, in: query, schema: { type: number } }
        - { name: price__lte, in: query, schema: { type: number } }
        - { name: createdAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/ProductPage' } } }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: products_create
      x-evidence: docs
      x-id-evidence: client
      tags: [products]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/ProductCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Product' } } }
        '400': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/products/{id}/:
    parameters:
      - $ref: '#/components/parameters/ProductId'
    get:
      operationId: products_retrieve
      x-evidence: client
      x-id-evidence: inferred
      tags: [products]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Product' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: products_update
      x-evidence: client
      x-id-evidence: inferred
      tags: [products]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/ProductUpdate' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Product' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/products/{product_pk}/checkouts/:
    parameters:
      - $ref: '#/components/parameters/ProductPk'
    get:
      operationId: products_checkouts_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [checkouts]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/CheckoutPage' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/products/{product_pk}/checkouts/{id}/:
    parameters:
      - $ref: '#/components/parameters/ProductPk'
      - $ref: '#/components/parameters/CheckoutId'
    get:
      operationId: products_checkouts_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [checkouts]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Checkout' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: products_checkouts_update
      x-evidence: docs
      x-id-evidence: inferred
      tags: [checkouts]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/CheckoutUpdate' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Checkout' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/offers/:
    get:
      operationId: offers_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [offers]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
        - $ref: '#/components/parameters/Ordering'
        - { name: id, in: query, schema: { type: string }, description: Um ou mais valores separados por vírgula. }
        - { name: name, in: query, schema: { type: string }, description: Parte do nome. }
        - { name: product, in: query, schema: { type: string }, description: Id do produto. }
        - { name: status, in: query, schema: { type: string, pattern: '^((active|disabled|deleted)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: type, in: query, schema: { type: string, pattern: '^((unique|subscription)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: price, in: query, schema: { type: number } }
        - { name: price__gt, in: query, schema: { type: number } }
        - { name: price__gte, in: query, schema: { type: number } }
        - { name: price__lt, in: query, schema: { type: number } }
        - { name: price__lte, in: query, schema: { type: number } }
        - { name: createdAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: createdAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: updatedAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OfferPage' } } }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: offers_create
      x-evidence: client
      x-id-evidence: inferred
      tags: [offers]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/OfferCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Offer' } } }
        '400': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/offers/{id}/:
    parameters:
      - $ref: '#/components/parameters/OfferId'
    get:
      operationId: offers_retrieve
      x-evidence: client
      x-id-evidence: inferred
      tags: [offers]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Offer' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: offers_update
      x-evidence: client
      x-id-evidence: inferred
      tags: [offers]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/OfferUpdate' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Offer' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    delete:
      operationId: offers_destroy
      x-evidence: inferred
      x-id-evidence: inferred
      tags: [offers]
      responses:
        '204':
          description: Removido.
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/products/{id}/bumps/:
    parameters:
      - $ref: '#/components/parameters/ProductId'
    get:
      operationId: order_bumps_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [order-bumps]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderBumpList' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: order_bumps_create
      x-evidence: client
      x-id-evidence: inferred
      tags: [order-bumps]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/OrderBumpCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderBump' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/products/{id}/bumps/position_update/:
    parameters:
      - $ref: '#/components/parameters/ProductId'
    post:
      operationId: order_bumps_position_update
      x-evidence: docs
      x-id-evidence: ours
      tags: [order-bumps]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/OrderBumpPositions' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/bumps/{id}/:
    parameters:
      - $ref: '#/components/parameters/OrderBumpId'
    get:
      operationId: order_bumps_retrieve
      x-evidence: inferred
      x-id-evidence: inferred
      tags: [order-bumps]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderBump' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: order_bumps_update
      x-evidence: inferred
      x-id-evidence: inferred
      tags: [order-bumps]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/OrderBumpUpdate' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderBump' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    delete:
      operationId: order_bumps_destroy
      x-evidence: docs
      x-id-evidence: docs
      tags: [order-bumps]
      responses:
        '204':
          description: Removido.
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/:
    get:
      operationId: orders_list
      x-evidence: client
      x-id-evidence: inferred
      tags: [orders]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
        - $ref: '#/components/parameters/Ordering'
        - { name: status, in: query, schema: { $ref: '#/components/schemas/OrderStatusFilter' } }
        - { name: type, in: query, schema: { type: string, pattern: '^((unique|subscription)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: offer_type, in: query, schema: { type: string, pattern: '^((main|upsell|downsell|orderbump)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: paymentMethod, in: query, schema: { type: string }, description: 'pix, boleto, credit_card, threeDs e outros.' }
        - { name: customer, in: query, schema: { type: string }, description: E-mail do cliente. }
        - { name: product, in: query, schema: { type: string }, description: Id do produto. }
        - { name: paidAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: paidAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: paidAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: paidAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: paidAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: amount, in: query, schema: { type: number } }
        - { name: amount__gt, in: query, schema: { type: number } }
        - { name: amount__gte, in: query, schema: { type: number } }
        - { name: amount__lt, in: query, schema: { type: number } }
        - { name: amount__lte, in: query, schema: { type: number } }
        - { name: utm_source, in: query, schema: { type: string } }
        - { name: utm_medium, in: query, schema: { type: string } }
        - { name: utm_campaign, in: query, schema: { type: string } }
        - { name: utm_term, in: query, schema: { type: string } }
        - { name: utm_content, in: query, schema: { type: string } }
        - { name: sck, in: query, schema: { type: string } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderPage' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/{id}/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    get:
      operationId: orders_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [orders]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Order' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/analytics/:
    get:
      operationId: orders_analytics_retrieve
      x-evidence: client
      x-id-evidence: ours
      tags: [orders]
      parameters:
        # The sources disagree on the format of these dates.
        - { name: start_date, in: query, schema: { type: string }, description: Use AAAA-MM-DD. Se a data for recusada use DD-MM-AAAA. }
        - { name: end_date, in: query, schema: { type: string }, description: No formato de start_date. }
        # Its values are not known.
        - { name: group_by, in: query, schema: { type: string }, description: Agrupa por canal ou campanha. }
        - { name: status, in: query, schema: { type: string } }
        - { name: product, in: query, schema: { type: string }, description: Id do produto. }
        - { name: offer, in: query, schema: { type: string }, description: Id da oferta. }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/OrderAnalytics' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/{id}/refund/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    post:
      operationId: orders_refund_create
      x-evidence: docs
      x-id-evidence: inferred
      tags: [orders]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/{id}/resend_approved_email/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    post:
      operationId: orders_resend_approved_email_create
      x-evidence: docs
      x-id-evidence: docs
      tags: [orders]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/orders/{id}/resend_access/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    post:
      operationId: orders_resend_access_create
      x-evidence: client
      x-id-evidence: inferred
      tags: [orders]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/refunds/:
    get:
      operationId: refunds_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [refunds]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/RefundPage' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/refunds/{id}/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    get:
      operationId: refunds_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [refunds]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Refund' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/refunds/{id}/approve/:
    parameters:
      - $ref: '#/components/parameters/OrderId'
    post:
      operationId: refunds_approve_create
      x-evidence: docs
      x-id-evidence: ours
      tags: [refunds]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Refund' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/Conflict' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/disputes/:
    get:
      operationId: disputes_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [disputes]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/DisputePage' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/disputes/{id}/:
    parameters:
      - $ref: '#/components/parameters/DisputeId'
    get:
      operationId: disputes_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [disputes]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/payments/:
    post:
      operationId: payments_create
      x-evidence: docs
      x-id-evidence: client
      tags: [payments]
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/PaymentCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Payment' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '409': { $ref: '#/components/responses/Conflict' }
        '429': { $ref: '#/components/responses/Throttled' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/card-tokens/:
    post:
      operationId: card_tokens_create
      x-evidence: docs
      x-id-evidence: ours
      tags: [card-tokens]
      security: []
      parameters:
        - { name: X-client-id, in: header, required: true, schema: { type: string } }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/CardTokenCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/CardToken' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '429': { $ref: '#/components/responses/Throttled' }

  /public_api/subscriptions/:
    get:
      operationId: subscriptions_list
      x-evidence: client
      x-id-evidence: inferred
      tags: [subscriptions]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
        - $ref: '#/components/parameters/Ordering'
        - { name: status, in: query, schema: { type: string, pattern: '^((active|trial|late|paused|inactive|expired|canceled)(,|$))+$' }, description: Um ou mais valores separados por vírgula. }
        - { name: current_situation, in: query, schema: { type: string, enum: [new, renewed] } }
        # This filter's name is not confirmed.
        - { name: paymentMethod, in: query, schema: { type: string }, description: A forma de pagamento. }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/SubscriptionPage' } } }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: subscriptions_create
      x-evidence: client
      x-id-evidence: inferred
      tags: [subscriptions]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/SubscriptionCreate' } } }
      responses:
        '200':
          description: A assinatura já existia.
          content: { application/json: { schema: { $ref: '#/components/schemas/Subscription' } } }
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Subscription' } } }
        '400': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/subscriptions/{id}/:
    parameters:
      - $ref: '#/components/parameters/SubscriptionId'
    get:
      operationId: subscriptions_retrieve
      x-evidence: client
      x-id-evidence: inferred
      tags: [subscriptions]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Subscription' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/subscriptions/{id}/cancel/:
    parameters:
      - $ref: '#/components/parameters/SubscriptionId'
    post:
      operationId: subscriptions_cancel_create
      x-evidence: client
      x-id-evidence: inferred
      tags: [subscriptions]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/SubscriptionCancellation' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/subscriptions/{id}/billing-cycles/:
    parameters:
      - $ref: '#/components/parameters/SubscriptionId'
    get:
      operationId: subscriptions_billing_cycles_list
      x-evidence: client
      x-id-evidence: ours
      tags: [subscriptions]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/BillingCyclePage' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/customers/:
    get:
      operationId: customers_list
      x-evidence: client
      x-id-evidence: inferred
      tags: [customers]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/CustomerPage' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/customers/{id}/:
    parameters:
      - $ref: '#/components/parameters/CustomerId'
    get:
      operationId: customers_retrieve
      x-evidence: client
      x-id-evidence: client
      tags: [customers]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Customer' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/webhook/:
    get:
      operationId: webhook_list
      x-evidence: client
      x-id-evidence: inferred
      tags: [webhook]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Search'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/WebhookPage' } } }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: webhook_create
      x-evidence: docs
      x-id-evidence: docs
      tags: [webhook]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/WebhookCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Webhook' } } }
        '400': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/webhook/{id}/:
    parameters:
      - $ref: '#/components/parameters/WebhookId'
    get:
      operationId: webhook_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [webhook]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Webhook' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: webhook_update
      x-evidence: client
      x-id-evidence: inferred
      tags: [webhook]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/WebhookUpdate' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Webhook' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }
    delete:
      operationId: webhook_destroy
      x-evidence: client
      x-id-evidence: inferred
      tags: [webhook]
      responses:
        '204':
          description: Removido.
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/webhook/event_history/:
    get:
      operationId: webhook_event_history_list
      x-evidence: client
      x-id-evidence: inferred
      tags: [webhook]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Ordering'
        - { name: id, in: query, schema: { type: integer }, description: Id da entrega. }
        - { name: app_id, in: query, schema: { type: integer }, description: Id do webhook. }
        - { name: event_id, in: query, schema: { type: string }, description: 'O evento, como purchase_approved.' }
        - { name: event_status, in: query, schema: { type: integer } }
        - { name: event_status__gt, in: query, schema: { type: integer } }
        - { name: event_status__gte, in: query, schema: { type: integer } }
        - { name: event_status__lt, in: query, schema: { type: integer } }
        - { name: event_status__lte, in: query, schema: { type: integer } }
        - { name: sentAt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: sentAt__gt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: sentAt__gte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: sentAt__lt, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
        - { name: sentAt__lte, in: query, schema: { $ref: '#/components/schemas/DateFilter' } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/WebhookDeliveryPage' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/webhook/event_resend/{id}/:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    post:
      operationId: webhook_event_resend_create
      x-evidence: docs
      x-id-evidence: docs
      tags: [webhook]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/webhook/event_test/{id}/:
    parameters:
      - $ref: '#/components/parameters/WebhookId'
    post:
      operationId: webhook_event_test_create
      x-evidence: docs
      x-id-evidence: client
      tags: [webhook]
      parameters:
        # Integrations send `event_id`, and the documentation says `event`.
        - { name: event_id, in: query, schema: { $ref: '#/components/schemas/WebhookEventName' }, description: O evento a simular. }
        - { name: event, in: query, schema: { $ref: '#/components/schemas/WebhookEventName' }, description: O mesmo que event_id. }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/fees/:
    get:
      operationId: fees_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [fees]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Fees' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/balance/:
    get:
      operationId: balance_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [balance]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Balance' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/balance/schedule/:
    get:
      operationId: balance_schedule_retrieve
      x-evidence: docs
      x-id-evidence: ours
      tags: [balance]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        default: { $ref: '#/components/responses/Error' }

  /public_api/installment-interest/:
    get:
      operationId: installment_interest_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [installment-interest]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/InstallmentInterest' } } }
        default: { $ref: '#/components/responses/Error' }
    put:
      operationId: installment_interest_update
      x-evidence: docs
      x-id-evidence: inferred
      tags: [installment-interest]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/InstallmentInterest' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/InstallmentInterest' } } }
        '400': { $ref: '#/components/responses/Refused' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/withdrawals/:
    get:
      operationId: withdrawals_list
      x-evidence: docs
      x-id-evidence: inferred
      tags: [withdrawals]
      parameters:
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/WithdrawalPage' } } }
        default: { $ref: '#/components/responses/Error' }
    post:
      operationId: withdrawals_create
      x-evidence: docs
      x-id-evidence: inferred
      tags: [withdrawals]
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: '#/components/schemas/WithdrawalCreate' } } }
      responses:
        '201':
          description: Criado.
          content: { application/json: { schema: { $ref: '#/components/schemas/Withdrawal' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '409': { $ref: '#/components/responses/Conflict' }
        '429': { $ref: '#/components/responses/Throttled' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/withdrawals/{id}/:
    parameters:
      - $ref: '#/components/parameters/WithdrawalId'
    get:
      operationId: withdrawals_retrieve
      x-evidence: docs
      x-id-evidence: inferred
      tags: [withdrawals]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Withdrawal' } } }
        '404': { $ref: '#/components/responses/NotFound' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/nfse/notas/{id}/cancelar/:
    parameters:
      - $ref: '#/components/parameters/InvoiceId'
    post:
      operationId: nfse_nota_cancelar
      x-evidence: docs
      x-id-evidence: docs
      tags: [nfse]
      requestBody:
        required: false
        content: { application/json: { schema: { $ref: '#/components/schemas/CancelarNota' } } }
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/InvoicingNotSetUp' }
        default: { $ref: '#/components/responses/Error' }

  /public_api/nfse/notas-de-venda/{id}/cancelar/:
    parameters:
      - $ref: '#/components/parameters/EmissionId'
    post:
      operationId: nfse_nota_venda_cancelar
      x-evidence: docs
      x-id-evidence: docs
      tags: [nfse]
      responses:
        '200':
          description: Sucesso.
          content: { application/json: { schema: { $ref: '#/components/schemas/Undocumented' } } }
        '400': { $ref: '#/components/responses/Refused' }
        '404': { $ref: '#/components/responses/NotFound' }
        '409': { $ref: '#/components/responses/InvoicingNotSetUp' }
        default: { $ref: '#/components/responses/Error' }

components:
  securitySchemes:
    bearerToken: { type: http, scheme: bearer, bearerFormat: JWT }

  parameters:
    Page: { name: page, in: query, schema: { type: integer, minimum: 1 } }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 1 }, description: Itens por página. }
    Search: { name: search, in: query, schema: { type: string }, description: Busca por texto. }
    Ordering:
      name: ordering
      in: query
      schema: { type: string }
      description: Campo de ordenação, com "-" na frente para ordem decrescente.
    IdempotencyKey: { name: X-Idempotency-Key, in: header, required: true, schema: { type: string, maxLength: 255 } }
    ProductId: { name: id, in: path, required: true, schema: { type: string }, description: UUID do produto. }
    ProductPk: { name: product_pk, in: path, required: true, schema: { type: string }, description: UUID do produto. }
    CheckoutId: { name: id, in: path, required: true, schema: { type: integer }, description: Id do checkout. }
    OfferId: { name: id, in: path, required: true, schema: { type: string }, description: Id da oferta. }
    OrderBumpId: { name: id, in: path, required: true, schema: { type: string }, description: Id do order bump. }
    OrderId: { name: id, in: path, required: true, schema: { type: string }, description: UUID do pedido. }
    DisputeId: { name: id, in: path, required: true, schema: { type: string }, description: Id da disputa. }
    SubscriptionId: { name: id, in: path, required: true, schema: { type: string }, description: UUID da assinatura. }
    CustomerId: { name: id, in: path, required: true, schema: { type: string }, description: Id do cliente. }
    WebhookId: { name: id, in: path, required: true, schema: { type: integer }, description: Id do webhook. }
    DeliveryId:
      name: id
      in: path
      required: true
      schema: { type: integer }
      description: Id de uma entrega do histórico, não do webhook.
    WithdrawalId: { name: id, in: path, required: true, schema: { type: integer }, description: Id do saque. }
    InvoiceId: { name: id, in: path, required: true, schema: { type: integer }, description: Id da nota avulsa. }
    EmissionId: { name: id, in: path, required: true, schema: { type: integer }, description: O emission_id da venda. }

  responses:
    Error:
      description: Token ausente ou inválido (401), falta de escopo (403) ou limite de uso (429).
      content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
    Refused:
      description: Uma regra de negócio recusou a chamada (`detail`), ou um campo é inválido (mensagens por campo).
      content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
    NotFound:
      description: O id não existe, ou pertence a outra conta.
      content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
    Conflict:
      description: Conflito de idempotência, ou o registro mudou de estado.
      content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
    Throttled:
      description: Limite de uso excedido.
      headers: { Retry-After: { description: Segundos de espera., schema: { type: integer } } }
      content: { application/json: { schema: { $ref: '#/components/schemas/Detail' } } }
    InvoicingNotSetUp:
      description: A emissão de notas não está configurada no painel.
      content:
        application/json:
          schema:
            type: object
            properties:
              detail: { type: string }
              code: { type: string, enum: [nfse_configuracao_pendente] }
              pendencias: { type: array, items: { type: object, properties: { mensagem: { type: string } } } }
              configurar_em: { type: string }

  schemas:
    Detail:
      type: object
      properties:
        detail: { type: string }
    Undocumented:
      # The fields of these replies are not known.
      description: A resposta da Cakto.
    DateFilter: { type: string, description: AAAA-MM-DD ou ISO 8601. }
    Price:
      description: Em reais ou dólares, não em centavos. O mínimo é R$ 5,00 ou US$ 1,00.
      anyOf:
        - { type: number }
        - { type: string, pattern: '^\d+(\.\d+)?$' }
      example: 49.9
    Currency: { type: string, enum: [BRL, USD] }
    SaleType: { type: string, enum: [unique, subscription] }

    TokenRequest:
      type: object
      required: [client_id, client_secret]
      properties:
        client_id: { type: string }
        client_secret: { type: string, format: password }
    Token:
      type: object
      properties:
        access_token: { type: string }
        expires_in: { type: integer }
        token_type: { type: string }
        scope: { type: string }

    ProductStatus: { type: string, enum: [active, blocked, deleted] }
    Product:
      type: object
      properties:
        id: { type: string, format: uuid }
        short_id: { type: string }
        name: { type: string }
        description: { type: string }
        image: { type: string, nullable: true }
        price: { type: number }
        currency: { $ref: '#/components/schemas/Currency' }
        type: { $ref: '#/components/schemas/SaleType' }
        status: { $ref: '#/components/schemas/ProductStatus' }
        contentDeliveries: { type: array, items: { type: string } }
        emailAccessLink: { type: string, nullable: true }
        salesPage: { type: string, nullable: true }
        paymentMethods: { type: array, items: { type: string } }
        category:
          type: object
          nullable: true
          properties:
            id: { type: string, format: uuid }
            name: { type: string }
        warnings: { description: Avisos sobre campos ignorados. }
    ProductFields:
      type: object
      properties:
        name: { type: string, example: Curso de exemplo }
        description: { type: string, example: Aulas gravadas }
        price: { $ref: '#/components/schemas/Price' }
        type: { $ref: '#/components/schemas/SaleType' }
        salesPage: { type: string, nullable: true, description: URL da página de vendas. }
        currency: { $ref: '#/components/schemas/Currency' }
        paymentMethods:
          type: array
          items: { type: string }
          description: Como pix, boleto, credit_card, picpay, applepay, googlepay. Ignorado em produtos em dólar.
        contentDeliveries:
          type: array
          items: { type: string }
          description: Como cakto, cakto_v2, telegram, discord, emailAccess, disabled.
        emailAccessLink: { type: string, nullable: true }
        status: { $ref: '#/components/schemas/ProductStatus' }
        category:
          description: O id da categoria, ou um objeto com `id`.
          anyOf:
            - { type: string }
            - { type: object, properties: { id: { type: string } } }
        guarantee: { type: integer, description: Prazo de reembolso em dias. }
    ProductCreate:
      # The documentation requires these three, and some integrations leave them out.
      description: Informe também price, type e salesPage.
      allOf:
        - $ref: '#/components/schemas/ProductFields'
        - { type: object, required: [name, description] }
    ProductUpdate:
      allOf:
        - $ref: '#/components/schemas/ProductFields'
        - type: object
          properties:
            image: { type: string, nullable: true, description: URL pública da imagem. }
            supportEmail: { type: string }
            producerName: { type: string }
            affiliate: { type: boolean }
            affiliateCommission: { anyOf: [{ type: number }, { type: string }] }
            affiliateSalesPage: { type: string, nullable: true }
            installments: { type: integer }

    Checkout:
      type: object
      properties:
        id: { type: integer }
        name: { type: string }
        default: { type: boolean }
        visits: { type: integer }
        config: { type: object, nullable: true }
        offers:
          type: array
          description: Só na consulta de um checkout.
          items: { type: object, properties: { id: { type: string } } }
    CheckoutUpdate:
      type: object
      properties:
        name: { type: string }
        default: { type: boolean }
        visits: { type: integer }
        config:
          type: object
          nullable: true
          description: >-
            null restaura a página padrão. showAddressFields true pede o endereço. Um layout é [12], [8,4], [4,8] ou
            [4,4,4]. Um settings vazio quebra a página.

    OfferStatus: { type: string, enum: [active, disabled, deleted] }
    OfferSettings:
      type: object
      properties:
        product: { type: string, description: UUID do produto. }
        name: { type: string }
        image: { type: string, nullable: true }
        currency: { $ref: '#/components/schemas/Currency' }
        units: { type: integer }
        default: { type: boolean }
        status: { $ref: '#/components/schemas/OfferStatus' }
        type: { $ref: '#/components/schemas/SaleType' }
        intervalType:
          type: string
          enum: [week, month, year, lifetime]
          description: Duração do acesso, não da cobrança.
        interval: { type: integer }
        recurrence_period: { type: integer, description: Dias entre as cobranças. }
        # The meaning of -1 is inferred.
        quantity_recurrences: { type: integer, description: Número de cobranças; -1 para não ter fim. }
        trial_days: { type: integer }
        max_retries: { type: integer }
        retry_interval: { type: integer }
    Offer:
      allOf:
        - type: object
          properties:
            id: { type: string, description: 'Também forma o link de pagamento, https://pay.cakto.com.br/{id}.' }
            price: { type: number }
        - $ref: '#/components/schemas/OfferSettings'
    OfferUpdate:
      allOf:
        - $ref: '#/components/schemas/OfferSettings'
        - type: object
          properties:
            price: { $ref: '#/components/schemas/Price' }
    OfferCreate:
      allOf:
        - $ref: '#/components/schemas/OfferUpdate'
        - { type: object, required: [product, name, price] }

    OrderBump:
      type: object
      properties:
        id: { type: string }
        product: { type: string, format: uuid }
        offer: { $ref: '#/components/schemas/Offer' }
        installments: { type: integer }
        referencePrice: { type: number, nullable: true }
        cta: { type: string }
        title: { type: string }
        description: { type: string }
        position: { type: integer }
        image: { type: string, nullable: true }
        showImage: { type: boolean }
    OrderBumpList:
      type: array
      items: { $ref: '#/components/schemas/OrderBump' }
    OrderBumpUpdate:
      type: object
      properties:
        offer: { type: string, description: Id da oferta vendida como adicional. }
        product: { type: string, description: UUID do produto. }
        referencePrice: { anyOf: [{ type: number }, { type: string }], description: Preço mostrado riscado. }
        cta: { type: string }
        title: { type: string }
        description: { type: string }
        position: { type: integer, description: 1 aparece primeiro. }
        showImage: { type: boolean }
    OrderBumpCreate:
      allOf:
        - $ref: '#/components/schemas/OrderBumpUpdate'
        - { type: object, required: [offer] }
    OrderBumpPositions:
      # It is not known whether the list is the whole body or sits under a key.
      description: Pares de id e position.
      anyOf:
        - type: array
          items:
            type: object
            required: [id, position]
            properties:
              id: { type: string }
              position: { type: integer }
        - type: object

    OrderStatus:
      type: string
      enum:
        [waiting_payment, processing, authorized, paid, partially_paid, scheduled, retrying, refund_requested,
         in_settlement, refunded, refused, declined, blocked, chargedback, acquirer_error, canceled, in_protest,
         prechargeback, MED]
    OrderStatusFilter:
      type: string
      description: Um ou mais valores separados por vírgula.
      pattern: '^((waiting_payment|processing|authorized|paid|partially_paid|scheduled|retrying|refund_requested|in_settlement|refunded|refused|declined|blocked|chargedback|acquirer_error|canceled|in_protest|prechargeback|MED)(,|$))+$'
    Order:
      type: object
      properties:
        id: { type: string, format: uuid }
        refId: { type: string }
        status: { $ref: '#/components/schemas/OrderStatus' }
        type: { $ref: '#/components/schemas/SaleType' }
        offer_type: { type: string, enum: [main, upsell, downsell, orderbump] }
        baseAmount: { type: string }
        discount: { type: string, nullable: true }
        amount: { type: string, nullable: true, description: Inclui juros de parcelamento e taxas do comprador. }
        fees: { description: Taxas da Cakto. }
        coupon: { description: O cupom ou null. }
        couponCode: { type: string, nullable: true }
        reason: { type: string, nullable: true }
        refund_reason: { type: string, nullable: true }
        product: { $ref: '#/components/schemas/Product' }
        customer: { $ref: '#/components/schemas/Customer' }
        checkout: { type: integer, nullable: true }
        checkoutUrl: { type: string }
        subscription: { type: string, nullable: true }
        subscription_period: { type: integer, nullable: true }
        installments: { type: integer }
        paymentMethod: { type: string }
        commissions:
          type: array
          description: O líquido do vendedor é o commissionValue do produtor.
          items:
            type: object
            properties:
              userId: {}
              type: { type: string }
              commissionPercentage: {}
              commissionValue: {}
        commissionedUsers:
          type: array
          items: { type: object, properties: { id: {}, email: { type: string } } }
        utm_source: { type: string, nullable: true }
        utm_medium: { type: string, nullable: true }
        utm_campaign: { type: string, nullable: true }
        utm_term: { type: string, nullable: true }
        utm_content: { type: string, nullable: true }
        sck: { type: string, nullable: true }
        createdAt: { type: string, format: date-time }
        due_date: { type: string, nullable: true }
        paidAt: { type: string, format: date-time, nullable: true }
        releaseDate: { type: string, format: date-time, nullable: true }
        refundedAt: { type: string, format: date-time, nullable: true }
        chargedbackAt: { type: string, format: date-time, nullable: true }
        canceledAt: { type: string, format: date-time, nullable: true }
    OrderAnalytics:
      type: object
      properties:
        totals:
          type: object
          properties:
            order_count: { type: integer }
            gross_volume: {}
            net_value: {}
            total_fees: {}

    Refund:
      type: object
      properties:
        id: { type: string, format: uuid, description: O id do pedido. }
        status: { type: string, enum: [refund_requested, in_settlement, acquirer_error, refunded] }
        autoApproveAt: { type: string, format: date-time, nullable: true }
        customer: { $ref: '#/components/schemas/Customer' }

    Tracking:
      type: object
      properties:
        utm_source: { type: string }
        utm_medium: { type: string }
        utm_campaign: { type: string }
        utm_term: { type: string }
        utm_content: { type: string }
        sck: { type: string, maxLength: 255 }
    PaymentCreate:
      type: object
      description: Não há campo de valor, pois o preço vem da oferta. A API recusa campos que não conhece.
      required: [paymentMethod, customer, items]
      properties:
        paymentMethod:
          type: string
          enum: [pix, credit_card, threeDs, pix_auto, boleto]
          # One integrator reports that boleto has been refused since September 2026.
          description: Prefira pix ou cartão, pois boleto pode ser recusado.
        customer:
          type: object
          required: [name, email, phone, fingerprint]
          properties:
            name: { type: string, example: Cliente 01 }
            email: { type: string, example: cliente01@example.com }
            phone: { type: string, description: Só dígitos e com o código do país., example: '5500900000001' }
            fingerprint: { type: string, description: Identificador estável do aparelho do comprador. }
            # The documentation calls the document optional, and integrators report that it is required.
            docType: { type: string, enum: [cpf, cnpj], description: Informe sempre. }
            docNumber: { type: string, description: Só dígitos. Informe sempre. }
            ip: { type: string }
        items:
          type: array
          minItems: 1
          maxItems: 1
          items:
            type: object
            required: [offerId]
            properties:
              offerId: { type: string }
              quantity: { type: integer }
              offerType: { type: string, enum: [main] }
        card:
          type: object
          description: Obrigatório para cartões.
          properties:
            token: { type: string, description: Gerado no navegador do comprador. Vale uma vez e por 15 minutos. }
        antifraud_profiling_attempt_reference: { type: string, description: Obrigatório para cartões. }
        threeDSecure:
          type: object
          description: Obrigatório para threeDs.
          properties:
            cavv: { type: string }
            eci: { type: string }
            xid: { type: string }
            referenceId: { type: string }
            version: { type: string }
        installments: { type: integer, minimum: 1, maximum: 12 }
        pixExpiresIn: { type: integer, description: Validade do Pix em segundos. }
        coupon: { type: string, maxLength: 255 }
        metadata: { $ref: '#/components/schemas/Tracking' }
        productId: { type: string, description: O short_id do produto. }
    Payment:
      type: object
      properties:
        id: { type: string, format: uuid, description: O id do pedido criado. }
        refId: { type: string }
        status: { $ref: '#/components/schemas/OrderStatus' }
        paymentMethod: { type: string }
        amount: { type: string }
        baseAmount: { type: string }
        discount: { type: string }
        fees: { type: string }
        externalId: { type: string, nullable: true }
        checkoutUrl: { type: string }
        createdAt: { type: string, format: date-time }
        product:
          type: object
          properties:
            id: { type: string, format: uuid }
            short_id: { type: string }
            name: { type: string }
        offer:
          type: object
          properties:
            id: { type: string }
            name: { type: string }
            price: { type: number }
        pix:
          type: object
          properties:
            qrCode: { type: string }
            qrCodeBase64: { type: string }
            expirationDate: { type: string }
    CardTokenCreate:
      type: object
      properties:
        holderName: { type: string }
        number: { type: string }
        expMonth: { type: string }
        expYear: { type: string }
        cvv: { type: string }
    CardToken:
      type: object
      properties:
        cardToken: { type: string }
        expiresAt: { type: string }

    SubscriptionStatus: { type: string, enum: [active, trial, late, paused, inactive, expired, canceled] }
    Subscription:
      type: object
      properties:
        id: { type: string, format: uuid }
        status: { $ref: '#/components/schemas/SubscriptionStatus' }
        amount: {}
        paymentMethod: { type: string }
        product: { type: string }
        offer: { type: string }
        customer: { description: O id do cliente ou o objeto inteiro. }
        parent_order: { type: string }
        orders: { type: array, items: { type: string } }
        recurrence_period: { type: integer }
        quantity_recurrences: { type: integer }
        trial_days: { type: integer }
        paid_payments_quantity: { type: integer }
        current_period: { type: integer }
        next_payment_date: { type: string, nullable: true }
        createdAt: { type: string, format: date-time }
        updatedAt: { type: string, format: date-time }
        canceledAt: { type: string, format: date-time, nullable: true }
    SubscriptionCreate:
      type: object
      required: [parent_order_id]
      properties:
        parent_order_id: { type: string, description: UUID de um pedido pago. }
    SubscriptionCancellation:
      type: object
      properties:
        detail: { type: string }
        status: { type: string }
    BillingCycle:
      type: object
      properties:
        id: {}
        cycle_number: { type: integer }
        amount: {}
        status: { type: string }
        due_date: { type: string }

    Customer:
      type: object
      properties:
        id: {}
        name: { type: string }
        email: { type: string }
        phone: { type: string }

    WebhookEventName:
      type: string
      enum:
        [purchase_approved, purchase_refused, initiate_checkout, checkout_abandonment, refund_requested, refund,
         chargeback, dispute_defense_requested, pix_gerado, pix_expirado, boleto_gerado, picpay_gerado,
         openfinance_nubank_gerado, oxxo_gerado, spei_gerado, pse_gerado, nequi_gerado, subscription_created,
         subscription_renewed, subscription_renewal_refused, subscription_canceled, subscription_paused,
         subscription_resumed, subscription_late, subscription_late_recovered]
    Webhook:
      type: object
      properties:
        id: { type: integer }
        status: { type: string }
        name: { type: string }
        url: { type: string }
        products: { type: array, items: { $ref: '#/components/schemas/Product' } }
        events:
          type: array
          items:
            type: object
            properties:
              id: { type: integer }
              name: { type: string }
              custom_id: { type: string }
        fields:
          type: object
          properties:
            secret: { type: string, description: Assina as entregas. }
        createdAt: { type: string, format: date-time }
        updatedAt: { type: string, format: date-time }
    WebhookUpdate:
      type: object
      properties:
        name: { type: string, maxLength: 255 }
        url: { type: string, example: 'https://example.com/cakto' }
        products:
          type: array
          items: { type: string }
          description: UUIDs dos produtos. Só os eventos deles são enviados.
        events: { type: array, items: { $ref: '#/components/schemas/WebhookEventName' } }
        # No other value is known.
        status: { type: string, description: Use active para ligar o webhook. }
    WebhookCreate:
      allOf:
        - $ref: '#/components/schemas/WebhookUpdate'
        - { type: object, required: [name, url, products, events] }
    WebhookDelivery:
      type: object
      properties:
        id: { type: integer }
        event_id: { type: string }
        event_name: { type: string }
        event_status: { type: integer, nullable: true, description: O status HTTP que o destino respondeu. }
        url: { type: string }
        app: { type: object, properties: { url: { type: string } } }
        sentAt: { type: string, format: date-time }
        payload: { description: 'O que foi enviado, com secret, event e data.' }
        response: { description: O que o destino respondeu. }

    Fees:
      type: object
      # The keys of those entries are not known.
      description: Traz também, por forma de pagamento, o percentual, a taxa fixa e o prazo.
      properties:
        creditCardInstallments: { description: Os juros da Cakto de 1 a 18 parcelas. }
        customerFees:
          type: array
          description: O que o comprador paga a mais.
          items:
            type: object
            properties:
              paymentMethod: { type: string, nullable: true, description: null vale para todas. }
              amount: {}
              percentage: {}
    Balance:
      type: object
      properties:
        available: { type: string, description: Pode ser sacado agora. }
        pending: { type: string, description: Não liberado e ainda não antecipável. }
        anticipatable: { type: string, description: Não liberado mas antecipável. Não faz parte de pending. }
        reserved: { type: string, description: Reserva de segurança. }
        refundBlocked: { type: string, description: Retido por reembolsos em andamento. }
        heldByRefund: { type: string, description: A parte de refundBlocked que veio de available. }
        refundBlockedFromPending: { type: string, description: A parte de refundBlocked que veio de pending. }
        refundBlockedFromReserved: { type: string, description: A parte de refundBlocked que veio de reserved. }
        currency: { type: string }
    InstallmentInterest:
      type: object
      properties:
        active: { type: boolean }
        installments:
          type: array
          items:
            type: object
            properties:
              installments: { type: integer, minimum: 2, maximum: 12 }
              interestPercentage: { type: number }

    WithdrawalCreate:
      type: object
      required: [amount]
      properties:
        amount: { type: string, pattern: '^\d+(\.\d+)?$', description: Em reais e com ponto decimal., example: '150.00' }
    Withdrawal:
      type: object
      properties:
        id: { type: integer }
        status: { type: string, enum: [pending, approved, rejected, blocked] }
        amount: { type: string }
        amountReceived: { type: string, nullable: true }
        paidAt: { type: string, format: date-time, nullable: true }
        reason: { type: string, nullable: true }

    CancelarNota:
      type: object
      properties:
        justificativa: { type: string }

    Page:
      type: object
      properties:
        count: { type: integer }
        next: { type: string, nullable: true }
        previous: { type: string, nullable: true }
    ProductPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Product' } } } }
    CheckoutPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Checkout' } } } }
    OfferPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Offer' } } } }
    OrderPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Order' } } } }
    RefundPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Refund' } } } }
    DisputePage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Undocumented' } } } }
    SubscriptionPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Subscription' } } } }
    BillingCyclePage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/BillingCycle' } } } }
    CustomerPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Customer' } } } }
    WebhookPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Webhook' } } } }
    WebhookDeliveryPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/WebhookDelivery' } } } }
    WithdrawalPage:
      allOf:
        - $ref: '#/components/schemas/Page'
        - { type: object, properties: { results: { type: array, items: { $ref: '#/components/schemas/Withdrawal' } } } }
