# For Kobana's v1 contract, which `make fetch-kobana` puts beside this file. Operations not named here keep the names
# and risks that the compiler infers.
overlay: 1.0.0
info:
  title: Kobana v1 for MCP
  version: 1.0.0
# Kobana's public contract (MIT), at the commit that this overlay is tested against.
extends: https://raw.githubusercontent.com/universokobana/kobana-api-specs/965711f3b58e14bbf1c075015a0cbd554cef8f15/swagger/v1_0/kobana-api-v1_0-openapi-3_1.json
actions:
  - target: $
    update:
      x-mcp:
        name: kobana
        language: pt-BR
        instructions: >-
          A Kobana responde quando registra um pedido, antes de o banco aceitá-lo. Acompanhe com mcp_operation, e espere:
          um pedido pendente já foi recebido, e não deve ser enviado de novo.
        environments:
          production: { baseUrl: 'https://api.kobana.com.br', production: true }
          staging: { baseUrl: 'https://api-sandbox.kobana.com.br', production: false }
        # The contract's operations name a security scheme that it does not define.
        auth: { type: bearer }
        errors: { message: errors.title, refusalStatuses: [422] }

  - target: $.paths['/v1/bank_billets'].get
    update:
      x-mcp: { name: bank_billets_list }

  - target: $.paths['/v1/bank_billets/{id}'].get
    update:
      x-mcp: { name: bank_billets_get }

  - target: $.paths['/v1/bank_billets'].post
    update:
      x-mcp:
        name: bank_billets_create
        keywords: [emitir, gerar, cobrar]
        risk: destructive
        reason: It registers a debt with a bank, in the payer's name.
        effect: Emite um boleto de R$ {body.amount} para {body.customer_person_name}, com vencimento em {body.expire_at}.
        outcome: &issued
          field: status
          pending: [generating, draft]
          succeeded: [opened, paid, overdue, canceled, blocked, chargeback]
          failed: [generation_failed, validation_failed]
          poll: { operation: 'GET /v1/bank_billets/{id}', path: [reply.id] }

  - target: $.paths['/v1/bank_billets/{id}/duplicate'].post
    update:
      x-mcp:
        name: bank_billets_duplicate
        keywords: [segunda via]
        risk: destructive
        reason: It registers another debt with a bank, in the payer's name.
        effect: Emite um novo boleto a partir do boleto {path.0}.
        outcome: *issued

  - target: $.paths['/v1/bank_billets/{id}'].put
    update:
      x-mcp: { name: bank_billets_update }

  - target: $.paths['/v1/bank_billets/{id}/cancel'].put
    update:
      x-mcp:
        name: bank_billets_cancel
        keywords: [baixar, dar baixa]
        risk: destructive
        reason: A cancelled boleto cannot be paid or reopened.
        effect: Pede ao banco o cancelamento do boleto {path.0}. Não pode ser desfeito.
        readBack: { operation: 'GET /v1/bank_billets/{id}' }
        outcome:
          field: status
          pending: [generating, opened, overdue, blocked]
          succeeded: [canceled]
          # The payer got to the bank first.
          failed: [paid]

  - target: $.paths['/v1/bank_billets/{id}/protest/{type}'].put
    update:
      x-mcp:
        name: bank_billets_protest
        risk: destructive
        reason: A protest is a legal step against the payer.
        effect: Envia ao banco a ordem de protesto "{path.1}" do boleto {path.0}.
        readBack: { operation: 'GET /v1/bank_billets/{id}', path: [path.0] }

  - target: $.paths['/v1/installments'].post
    update:
      x-mcp: { risk: destructive, reason: It issues a boleto for each instalment. }

  - target: $.paths['/v1/imports/{collection_name}'].post
    update:
      x-mcp: { risk: destructive, reason: An import can issue boletos and start subscriptions in bulk. }

  - target: $.paths['/v1/discharges'].post
    update:
      x-mcp: &discharge { risk: destructive, reason: A bank's return file marks boletos as paid or written off. }

  - target: $.paths['/v1/discharges/{id}/reprocess'].put
    update:
      x-mcp: *discharge

  - target: $.paths['/v1/webhooks'].post
    update:
      x-mcp: &receiverCredentials
        secrets: { request: [body.auth.token, body.auth.header_value] }

  - target: $.paths['/v1/webhooks/{id}'].put
    update:
      x-mcp: *receiverCredentials

  - target: $.paths['/v1/bank_billet_accounts/{id}/ask'].get
    update:
      x-mcp:
        risk: write
        reason: Though a GET, it starts the approval of a collection account.
        effect: Pede a homologação da carteira {path.0}.
