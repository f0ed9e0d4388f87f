# For Kobana's v1 contract, which `make fetch-kobana` puts beside this file. Operations not named here keep the names,
# risks and sentences that the compiler infers.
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
        timeZone: America/Sao_Paulo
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
        effect: >-
          Emite um boleto de {amount} para {body.customer_person_name|body.customer_id}, com vencimento em
          {body.expire_at}.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.customer_cnpj_cpf, body.customer_id, body.amount, body.expire_at]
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
        effect: >-
          Emite um novo boleto[ de {amount}][ para {body.customer_person_name|record.customer_person_name}], a partir
          do boleto {path.0}.
        amount: { value: body.amount|record.amount, currency: BRL }
        effectKey: [path.0]
        outcome: *issued

  - target: $.paths['/v1/bank_billets/{id}'].put
    update:
      x-mcp:
        name: bank_billets_update
        effect: 'Altera o boleto {path.0}[ de {record.customer_person_name}][: {changes}].'
        amount: { value: body.amount, currency: BRL }

  - target: $.paths['/v1/bank_billets/{id}/cancel'].put
    update:
      x-mcp:
        name: bank_billets_cancel
        keywords: [baixar, dar baixa]
        risk: destructive
        reason: A cancelled boleto cannot be paid or reopened.
        effect: >-
          Pede ao banco que cancele o boleto {path.0}[ de {record.customer_person_name}][, de {amount}]. Não pode ser
          desfeito.
        amount: { value: record.amount, currency: BRL }
        effectKey: [path.0]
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
        effect: Envia a protesto ("{path.1}") o boleto {path.0}[ de {record.customer_person_name}][, de {amount}].
        amount: { value: record.amount, currency: BRL }
        effectKey: [path.0]
        readBack: { operation: 'GET /v1/bank_billets/{id}', path: [path.0] }

  - target: $.paths['/v1/installments'].post
    update:
      x-mcp:
        risk: destructive
        reason: It issues a boleto for each instalment.
        effect: >-
          Emite um carnê de {body.total} parcelas[, somando {amount},] para
          {body.customer_person_name|body.customer_id}.
        amount: { value: body.amount, times: body.total, currency: BRL }
        effectKey: [body.customer_cnpj_cpf, body.customer_id, body.amount, body.total]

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

  # The other writes that carry an amount, or that reach a payer

  - target: $.paths['/v1/bank_billets/{id}/pay'].put
    update:
      x-mcp:
        effect: Marca como pago[, com {amount},] o boleto {path.0}[ de {record.customer_person_name}].
        amount: { value: body.paid_amount|record.amount, currency: BRL }
        effectKey: [path.0]

  - target: $.paths['/v1/bank_billets/cancel_all'].post
    update:
      x-mcp:
        effect: >-
          Cancela em lote os
          boletos[ {body.bank_billet_ids}][ de {body.cnpj_cpf}][ com vencimento desde {body.expire_from}][ até {body.expire_to}]. Não pode ser desfeito.

  - target: $.paths['/v1/bank_billets/{id}/send_email'].post
    update:
      x-mcp:
        effect: Envia por e-mail o boleto {path.0}[ de {record.customer_person_name}][, de {amount}].
        amount: { value: record.amount, currency: BRL }

  - target: $.paths['/v1/bank_billets/{id}/send_sms'].post
    update:
      x-mcp:
        effect: Envia por SMS o boleto {path.0}[ de {record.customer_person_name}][, de {amount}].
        amount: { value: record.amount, currency: BRL }

  - target: $.paths['/v1/bank_billet_payments'].post
    update:
      x-mcp:
        effect: Registra o pagamento[ de {amount}] do boleto {body.bank_billet_id|body.our_number}.
        amount: { value: body.paid_amount|body.amount, currency: BRL }
        effectKey: [body.bank_billet_id, body.our_number, body.paid_amount]

  - target: $.paths['/v1/bank_billet_payments/{id}'].delete
    update:
      x-mcp:
        effect: Exclui o pagamento {path.0}[ de {record.customer_person_name}][, de {amount}].
        amount: { value: record.paid_amount|record.amount, currency: BRL }

  - target: $.paths['/v1/customer_subscriptions'].post
    update:
      x-mcp:
        effect: >-
          Passa a cobrar {amount} de {body.customer_person_name|body.customer_id} a cada
          período[, a partir de {body.next_billing}].
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.customer_cnpj_cpf, body.customer_id, body.amount]

  - target: $.paths['/v1/customer_subscriptions/{id}'].put
    update:
      x-mcp:
        effect: 'Altera a assinatura {path.0}[ de {record.customer_person_name}][: {changes}].'
        amount: { value: body.amount, currency: BRL }

  - target: $.paths['/v1/customer_subscriptions/{id}'].delete
    update:
      x-mcp:
        effect: Exclui a assinatura {path.0}[ de {record.customer_person_name}][, de {amount} por período].
        amount: { value: record.amount, currency: BRL }

  - target: $.paths['/v1/customer_subscriptions/{id}/next_charge'].post
    update:
      x-mcp:
        effect: >-
          Emite agora a próxima cobrança[, de {amount},] da assinatura {path.0}[ de {record.customer_person_name}].
        amount: { value: record.amount, currency: BRL }
        effectKey: [path.0]

  - target: $.paths['/v1/installments/{id}'].delete
    update:
      x-mcp:
        effect: Exclui o carnê {path.0}[ de {record.customer_person_name}][, com parcelas de {amount}].
        amount: { value: record.amount, currency: BRL }

  - target: $.paths['/v1/customers'].post
    update:
      x-mcp:
        effect: Cadastra o cliente {body.person_name}.
        effectKey: [body.cnpj_cpf]

  - target: $.paths['/v1/customers/{id}'].put
    update:
      x-mcp:
        effect: 'Altera o cliente {record.person_name|path.0}[: {changes}].'
