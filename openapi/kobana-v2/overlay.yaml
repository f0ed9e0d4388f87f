# For Kobana's v2 contract, which `make fetch-kobana` puts beside this file. Operations not named here keep the names
# and risks that the compiler infers.
overlay: 1.0.0
info:
  title: Kobana v2 for MCP
  version: 1.0.0
# Kobana's public contract (MIT), at the commit that this overlay is tested against.
extends: https://raw.githubusercontent.com/universokobana/kobana-api-specs/965711f3b58e14bbf1c075015a0cbd554cef8f15/swagger/v2_0/kobana-api-v2_0-openapi-3_1.json
actions:
  - target: $
    update:
      x-mcp:
        name: kobana_v2
        language: pt-BR
        instructions: >-
          A Kobana responde quando registra um pedido, antes de o banco aceitá-lo. Acompanhe com mcp_operation. Ao criar
          um pagamento, envie um external_id novo: com ele, o servidor descobre o que houve se a resposta se perder.
        environments:
          production: { baseUrl: 'https://api.kobana.com.br', production: true }
          staging: { baseUrl: 'https://api-sandbox.kobana.com.br', production: false }
        auth: { type: bearer }
        paging: { style: page, parameter: page, sizeParameter: per_page, items: data, more: pagination.next_url }
        errors: { message: errors.detail, refusalStatuses: [422] }

  # Pix charges. Their listing has no filter by external id, so a person settles one whose reply was lost.

  - target: $.paths['/v2/charge/pix'].get
    update:
      x-mcp: { name: charge_pix_list }

  - target: $.paths['/v2/charge/pix/{uid}'].get
    update:
      x-mcp: { name: charge_pix_get }

  - target: $.paths['/v2/charge/pix'].post
    update:
      x-mcp:
        name: charge_pix_create
        risk: destructive
        reason: It registers a charge with the Pix provider.
        effect: Cria uma cobrança Pix de R$ {body.amount}, com vencimento em {body.expire_at}.
        outcome:
          field: data.registration_status
          pending: [pending, requested]
          succeeded: [confirmed, skipped]
          failed: [rejected, failed]
          poll: { operation: 'GET /v2/charge/pix/{uid}', path: [reply.data.uid] }

  # Payments

  - target: $.paths['/v2/payments'].get
    update:
      x-mcp: { name: payments_list }

  - target: $.paths['/v2/payments/{uid}'].get
    update:
      x-mcp: { name: payments_get }

  - target: $.paths['/v2/payments'].post
    update:
      x-mcp:
        name: payments_create
        risk: destructive
        reason: It moves money out of a bank account.
        effect: Cria um pagamento do tipo {body.kind}, debitado da conta {body.financial_account_uid}.
        outcome:
          field: data.status
          pending:
            [pending, awaiting_approval, approved, scheduled, awaiting_scheduled_date, awaiting_funds, overdue, finishing]
          succeeded: [confirmed]
          failed: [rejected, reproved, failed, canceled]
          reason: data.rejected_error
          poll: { operation: 'GET /v2/payments/{uid}', path: [reply.data.uid] }
        reconcile:
          operation: GET /v2/payments
          query: { external_id: body.external_id }
          externalId: body.external_id
          field: external_id

  # Automatic Pix

  - target: $.paths['/v2/charge/automatic_pix/recurrences'].post
    update:
      x-mcp:
        name: automatic_pix_recurrences_create
        risk: destructive
        reason: It starts recurring charges on a payer.
        reconcile:
          operation: GET /v2/charge/automatic_pix/recurrences
          query: { external_id: body.external_id }
          externalId: body.external_id
          field: external_id

  - target: $.paths['/v2/charge/automatic_pix/recurrences/{recurrence_uid}/pix'].post
    update:
      x-mcp:
        name: automatic_pix_charges_create
        risk: destructive
        reason: It debits a payer's account.
        effect: Cobra R$ {body.amount} pela recorrência {path.0}.
        reconcile:
          operation: GET /v2/charge/automatic_pix/pix
          path: []
          query: { external_id: body.external_id }
          externalId: body.external_id
          field: external_id

  # Credentials for banks, whose field names vary from one bank to the next

  - target: $.paths['/v2/admin/connections'].post
    update:
      x-mcp: &bankCredentials
        secrets: { request: [body.credentials] }

  - target: $.paths['/v2/admin/connections/{uid}'].put
    update:
      x-mcp: *bankCredentials

  - target: $.paths['/v2/admin/certificates'].post
    update:
      x-mcp:
        secrets: { request: [body.files] }
