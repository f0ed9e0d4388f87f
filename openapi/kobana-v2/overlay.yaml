# For Kobana's v2 contract, which `make fetch-kobana` puts beside this file. Operations not named here keep the names,
# risks and sentences that the compiler infers.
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
        timeZone: America/Sao_Paulo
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
        effect: Cria uma cobrança Pix de {amount}[ para {body.payer.name}], com vencimento em {body.expire_at}.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.pix_account_uid, body.payer.document_number, body.amount]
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
        effect: >-
          Paga[ {amount}][ a {body.beneficiary.name}] por {body.kind}[, em {body.scheduled_to}], com a conta
          {body.financial_account_uid|body.payment_account_uid}.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.pix.qrcode, body.bank_billet.code, body.tax.code, body.utility.code]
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
        effect: Passa a cobrar[ {amount}][ de {body.debtor.name}] por Pix Automático[, no ciclo {body.cycle}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.debtor.document_number, body.amount, body.cycle]

  - target: $.paths['/v2/charge/automatic_pix/recurrences/{recurrence_uid}/pix'].post
    update:
      x-mcp:
        name: automatic_pix_charges_create
        risk: destructive
        reason: It debits a payer's account.
        effect: Cobra {amount}[ de {record.data.debtor.name}] pela recorrência {path.0}[, em {body.expire_at}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.expire_at]
        readBack: { operation: 'GET /v2/charge/automatic_pix/recurrences/{uid}' }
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

  # Charges that exist already

  - target: $.paths['/v2/charge/pix/{pix_uid}/update'].put
    update:
      x-mcp:
        effect: 'Altera a cobrança Pix {path.0}[ de {record.data.payer.name}][: {changes}].'
        amount: { value: body.amount, currency: BRL }

  - target: $.paths['/v2/charge/pix/{pix_uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela a cobrança Pix[ de {amount}][ de {record.data.payer.name}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/charge/pix/{uid}'].delete
    update:
      x-mcp:
        effect: Exclui a cobrança Pix[ de {amount}][ de {record.data.payer.name}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/charge/automatic_pix/pix/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela a cobrança[ de {amount}] por Pix Automático ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/charge/automatic_pix/pix/{uid}/retry'].put
    update:
      x-mcp:
        effect: Tenta de novo cobrar[ {amount}] por Pix Automático ({path.0}).
        amount: { value: record.data.amount, currency: BRL }
        effectKey: [path.0]

  - target: $.paths['/v2/charge/automatic_pix/recurrences/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela a recorrência[ de {amount}][ de {record.data.debtor.name}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/charge/payments'].post
    update:
      x-mcp:
        effect: Registra o recebimento de {amount}[ de {body.debtor.name}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.payable.uid, body.amount]

  - target: $.paths['/v2/charge/payments/{uid}'].delete
    update:
      x-mcp:
        effect: Exclui o recebimento[ de {amount}][ de {record.data.debtor.name}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/financial/accounts/{financial_account_uid}/balances'].post
    update:
      x-mcp:
        effect: Registra o saldo de {amount} na conta {path.0}.
        amount: { value: body.amount, currency: BRL }

  # Transfers. An external id is made up by the caller, so it is in no effect key.

  - target: $.paths['/v2/transfer/pix'].post
    update:
      x-mcp:
        effect: >-
          Transfere {amount} por
          Pix[ para {body.beneficiary.name}][, chave {body.key}][, conta {body.bank_account.account_number}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.key, body.bank_account.account_number]

  - target: $.paths['/v2/transfer/ted'].post
    update:
      x-mcp:
        effect: >-
          Transfere {amount} por
          TED[ para {body.beneficiary.name}][, conta {body.bank_account.account_number}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.bank_account.account_number]

  - target: $.paths['/v2/transfer/internal'].post
    update:
      x-mcp:
        effect: >-
          Transfere
          {amount}[ para {body.beneficiary.name}][, conta {body.internal.account_number}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.internal.account_number]

  - target: $.paths['/v2/transfers'].post
    update:
      x-mcp:
        effect: >-
          Transfere
          {amount}[ por {body.kind}][ para {body.beneficiary.name}][, chave {body.pix.data.key}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount, body.beneficiary.document_number, body.pix.data, body.ted.data, body.internal.data]

  - target: $.paths['/v2/transfer/pix_batches', '/v2/transfer/ted_batches', '/v2/transfer/internal_batches'].post
    update:
      x-mcp:
        effect: Cria um lote de transferências[ de {amount} no total][ para {body.transfers.beneficiary.name}].
        amount: { value: body.transfers.amount, currency: BRL }
        effectKey: [body.transfers.amount, body.transfers.beneficiary.document_number, body.transfers.uid]

  - target: >-
      $.paths['/v2/transfer/pix/{uid}/approve',
      '/v2/transfer/ted/{uid}/approve',
      '/v2/transfer/internal/{uid}/approve'].put
    update:
      x-mcp:
        effect: Libera a transferência[ de {amount}] ({path.0}). Não pode ser desfeito.
        amount: { value: record.data.amount, currency: BRL }
        effectKey: [path.0]

  - target: >-
      $.paths['/v2/transfer/pix/{uid}/cancel',
      '/v2/transfer/ted/{uid}/cancel',
      '/v2/transfer/internal/{uid}/cancel',
      '/v2/transfers/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela a transferência[ de {amount}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: >-
      $.paths['/v2/transfer/pix/{uid}/reschedule',
      '/v2/transfer/ted/{uid}/reschedule',
      '/v2/transfer/internal/{uid}/reschedule'].put
    update:
      x-mcp:
        effect: Muda para {body.date} a data da transferência[ de {amount}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/transfer/batches/{uid}/approve'].put
    update:
      x-mcp:
        effect: Aprova o lote de transferências[ de {amount} no total] ({path.0}).
        amount: { value: record.data.transfers.amount, currency: BRL }

  - target: $.paths['/v2/transfer/batches/{uid}/reprove'].put
    update:
      x-mcp:
        effect: Reprova o lote de transferências[ de {amount} no total] ({path.0}).
        amount: { value: record.data.transfers.amount, currency: BRL }

  - target: $.paths['/v2/transfer/batches/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela o lote de transferências[ de {amount} no total] ({path.0}).
        amount: { value: record.data.transfers.amount, currency: BRL }

  # Payments by kind. Where the amount is only in a code or a QR code, the sentence has none, and no limit admits it.

  - target: $.paths['/v2/payment/bank_billets'].post
    update:
      x-mcp:
        effect: >-
          Paga um boleto[ de {amount}][ a {body.beneficiary.name}][, em {body.scheduled_to}]. Código {body.code}.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.code]

  - target: $.paths['/v2/payment/pix'].post
    update:
      x-mcp:
        effect: Paga um QR code Pix[ de {amount}][ a {body.beneficiary.name}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.qrcode, body.amount]

  - target: $.paths['/v2/payment/taxes'].post
    update:
      x-mcp:
        effect: Paga um tributo[ ({body.kind})][ de {amount}][, em {body.scheduled_to}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.code, body.data, body.amount]

  - target: $.paths['/v2/payment/utilities'].post
    update:
      x-mcp:
        effect: Paga uma conta de consumo[ de {amount}][, em {body.scheduled_to}]. Código {body.code}.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.code]

  - target: $.paths['/v2/payment/bank_billet_batches', '/v2/payment/tax_batches', '/v2/payment/utility_batches'].post
    update:
      x-mcp:
        effect: Cria um lote de pagamentos[ de {amount} no total].
        amount: { value: body.payments.amount, currency: BRL }
        effectKey: [body.payments.code, body.payments.amount, body.payments.uid]

  - target: $.paths['/v2/payment/pix_batches'].post
    update:
      x-mcp:
        effect: Cria um lote de pagamentos Pix[ de {amount} no total].
        amount: { value: body.payments.amount, currency: BRL }
        effectKey: [body.payments.qrcode, body.payments.amount, body.payments.uid]

  - target: $.paths['/v2/payments/{uid}/approve'].put
    update:
      x-mcp:
        effect: Libera o pagamento[ de {amount}][ a {record.data.beneficiary.name}] ({path.0}). Não pode ser desfeito.
        amount: { value: record.data.amount, currency: BRL }
        effectKey: [path.0]

  - target: >-
      $.paths['/v2/payment/bank_billets/{uid}/cancel',
      '/v2/payment/pix/{uid}/cancel',
      '/v2/payment/taxes/{uid}/cancel',
      '/v2/payment/utilities/{uid}/cancel',
      '/v2/payments/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela o pagamento[ de {amount}][ a {record.data.beneficiary.name}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/payment/dda_bank_billets/{uid}/release'].put
    update:
      x-mcp:
        effect: Libera para pagamento o boleto DDA[ de {amount}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }
        effectKey: [path.0]

  - target: $.paths['/v2/payment/dda_bank_billets/{uid}/reject'].put
    update:
      x-mcp:
        effect: Rejeita o boleto DDA[ de {amount}] ({path.0}).
        amount: { value: record.data.amount, currency: BRL }

  - target: $.paths['/v2/payment/batches/{uid}/approve'].put
    update:
      x-mcp:
        effect: Aprova o lote de pagamentos[ de {amount} no total] ({path.0}).
        amount: { value: record.data.payments.amount, currency: BRL }

  - target: $.paths['/v2/payment/batches/{uid}/reprove'].put
    update:
      x-mcp:
        effect: Reprova o lote de pagamentos[ de {amount} no total] ({path.0}).
        amount: { value: record.data.payments.amount, currency: BRL }

  - target: $.paths['/v2/payment/batches/{uid}/cancel'].put
    update:
      x-mcp:
        effect: Cancela o lote de pagamentos[ de {amount} no total] ({path.0}).
        amount: { value: record.data.payments.amount, currency: BRL }
