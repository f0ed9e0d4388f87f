# All that Opuntia adds to Cakto's contract. Operations are addressed by path and method, so this file fits the
# official contract too. `x-optional` marks a route that the official file may spell otherwise, or may lack.
overlay: 1.0.0
info:
  title: Cakto for MCP
  version: 1.0.0
actions:
  - target: $
    update:
      x-mcp:
        name: cakto
        language: pt-BR
        timeZone: America/Sao_Paulo
        instructions: >-
          A Cakto é uma plataforma de venda de produtos digitais. Valores estão em reais, nunca em centavos. Uma venda
          é um pedido (order); um produto tem ofertas (seus preços) e checkouts (suas páginas de pagamento).
        environments:
          production: { baseUrl: 'https://api.cakto.com.br', production: true }
          # Only Cakto's support hands out this address.
          staging: { production: false }
        # The token endpoint refuses `grant_type`.
        auth: { type: clientCredentials, tokenUrl: /public_api/token/, clientAuth: body, sendGrantType: false }
        paging: { style: page, parameter: page, sizeParameter: limit, items: results, total: count, more: next }
        # A 400 with `detail` is a business refusal, such as a second refund. One without it lists invalid fields.
        errors: { message: detail, refusalStatuses: [400] }
        # Every write carries the key. Only charges and withdrawals honour it.
        idempotency: { header: X-Idempotency-Key, retentionSeconds: 86400 }
        synonyms:
          - [pedido, venda, compra, transação, order, sale, purchase, transaction]
          - [reembolso, reembolsar, estorno, estornar, devolução, devolver, ressarcir, restituir, refund]
          - [saque, sacar, retirada, retirar, resgate, resgatar, withdrawal, withdraw, payout]
          - [produto, infoproduto, curso, ebook, mentoria, product, course]
          - [oferta, offer]
          - [preço, valor, price]
          - [cliente, comprador, aluno, consumidor, customer, buyer, student]
          - [assinatura, assinante, recorrência, mensalidade, clube, subscription, subscriber, membership]
          - [cobrança, cobrar, pagamento, charge, payment]
          - [disputa, contestação, contestar, chargeback, dispute]
          - [taxa, tarifa, fee]
          - [saldo, carteira, balance, wallet]
          - [dinheiro, grana, money]
          - [juros, interest]
          - [parcela, parcelamento, parcelado, installment, instalment]
          - [webhook, postback, callback]
          - [bump, orderbump, addon]
          - [nota, nfse, nf, invoice]
          - [cartão, card]
          - [acesso, access]
          - [evento, event]
          - [entrega, disparo, delivery]
          - [histórico, log, history]
          - [reenviar, reenvio, resend]
          - [aprovar, aceitar, autorizar, approve, accept]
          - [cancelar, encerrar, anular, cancel, void]
          - [testar, simular, test, simulate]

  # Not tools: the host gets its own token, and a card's number must never pass through a model.

  - target: $.paths['/public_api/token/'].post
    x-optional: true
    update:
      x-mcp: { disabled: true }

  - target: $.paths['/public_api/card-tokens/'].post
    x-optional: true
    update:
      x-mcp: { disabled: true }

  # Products

  - target: $.paths['/public_api/products/'].get
    update:
      summary: Listar produtos
      x-mcp:
        name: products_list
        scopes: [read, products]
        keywords: [catálogo, o que eu vendo, buscar produto pelo nome, produtos ativos, catalog]

  - target: $.paths['/public_api/products/'].post
    update:
      summary: Criar um produto
      description: Cria também a oferta padrão, o checkout padrão e o link de pagamento. A moeda não muda depois.
      x-mcp:
        name: products_create
        scopes: [write, products]
        keywords: [cadastrar, lançar, colocar à venda, começar a vender, subir curso, launch, start selling]
        risk: write
        reason: It adds a product, which can be taken off sale again.
        effect: Cria o produto "{body.name}"[ por {amount}], com oferta, checkout e link de pagamento.
        amount: { value: body.price, currency: body.currency|BRL }
        effectKey: [body.name]

  - target: $.paths['/public_api/products/{id}/'].get
    x-optional: true
    update:
      summary: Consultar um produto
      x-mcp:
        name: products_retrieve
        scopes: [read, products]
        keywords: [detalhes, formas de pagamento aceitas, página de vendas]

  - target: $.paths['/public_api/products/{id}/'].put
    x-optional: true
    update:
      summary: Atualizar um produto
      description: O status blocked tira o produto de venda. A moeda não pode ser alterada.
      x-mcp:
        name: products_update
        scopes: [write, products]
        keywords:
          [editar, renomear, bloquear, desativar, tirar do ar, imagem, descrição, garantia, comissão de afiliado,
           e-mail de suporte, formas de pagamento, rename, pausar as vendas, parar de vender, take off sale,
           stop selling, affiliate commission]
        risk: write
        reason: It changes fields that can be changed back.
        effect: 'Altera o produto {record.name|path.0}[: {changes}].'
        amount: { value: body.price, currency: record.currency|BRL }
        # This status removes the product, as a delete would.
        approveWhen: [{ value: body.status, in: [deleted] }]

  # Checkouts

  - target: $.paths['/public_api/products/{product_pk}/checkouts/'].get
    update:
      summary: Listar os checkouts de um produto
      x-mcp:
        name: products_checkouts_list
        group: checkouts
        scopes: [read, products]
        keywords: [páginas de pagamento, visitas, payment pages]

  - target: $.paths['/public_api/products/{product_pk}/checkouts/{id}/'].get
    update:
      summary: Consultar um checkout
      x-mcp:
        name: products_checkouts_retrieve
        group: checkouts
        scopes: [read, products]
        keywords: [página de pagamento, configuração, visitas, payment page]

  - target: $.paths['/public_api/products/{product_pk}/checkouts/{id}/'].put
    update:
      summary: Atualizar um checkout
      x-mcp:
        name: products_checkouts_update
        group: checkouts
        scopes: [write, products]
        keywords:
          [personalizar página de pagamento, layout, visual, aparência, cores, pedir endereço, customize, banner,
           appearance, design]
        risk: write
        reason: It changes a payment page, which can be changed back.
        effect: 'Altera o checkout {record.name|path.1}[: {changes}]. Os compradores veem a mudança na hora.'
        # Every visitor moves the counter.
        readBack: { volatile: [visits] }

  # Offers

  - target: $.paths['/public_api/offers/'].get
    update:
      summary: Listar ofertas
      description: O link de pagamento de uma oferta é https://pay.cakto.com.br/ seguido do id dela.
      x-mcp:
        name: offers_list
        scopes: [read, offers]
        keywords:
          [preços de um produto, planos, links de pagamento, plans, payment links, link de checkout, link de venda,
           prices]

  - target: $.paths['/public_api/offers/'].post
    x-optional: true
    update:
      summary: Criar uma oferta
      description: A moeda não é herdada do produto, e precisa ser a mesma dele.
      x-mcp:
        name: offers_create
        scopes: [write, offers]
        keywords:
          [novo preço, promoção, desconto, novo plano mensal ou anual, gerar link de pagamento, discount, new price,
           yearly plan]
        risk: write
        reason: It adds a price, which can be disabled again.
        effect: Cria a oferta "{body.name}" por {amount}, no produto {record.name|body.product}.
        amount: { value: body.price, currency: body.currency|BRL }
        effectKey: [body.product, body.price]
        readBack: { operation: 'GET /public_api/products/{id}/', path: [body.product] }

  - target: $.paths['/public_api/offers/{id}/'].get
    x-optional: true
    update:
      summary: Consultar uma oferta
      x-mcp:
        name: offers_retrieve
        scopes: [read, offers]
        keywords: [detalhes, preço, plano, link de pagamento]

  - target: $.paths['/public_api/offers/{id}/'].put
    x-optional: true
    update:
      summary: Atualizar uma oferta
      description: O status disabled desliga a oferta sem removê-la.
      x-mcp:
        name: offers_update
        scopes: [write, offers]
        keywords:
          [mudar o preço, aumentar, baixar, reajustar, desativar, pausar, dias de teste grátis, plano, trial,
           raise or lower the price]
        risk: write
        reason: It changes fields that can be changed back.
        effect: 'Altera a oferta {record.name|path.0}[: {changes}].'
        amount: { value: body.price, currency: body.currency|record.currency|BRL }
        approveWhen: [{ value: body.status, in: [deleted] }]

  - target: $.paths['/public_api/offers/{id}/'].delete
    x-optional: true
    update:
      summary: Excluir uma oferta
      x-mcp:
        name: offers_destroy
        scopes: [write, offers]
        keywords: [apagar, remover, link de pagamento, plano]
        risk: destructive
        reason: The offer's payment link stops working, and no operation is known to restore it.
        effect: Exclui a oferta {record.name|path.0}[, de {amount}]. O link de pagamento dela deixa de funcionar.
        amount: { value: record.price, currency: record.currency|BRL }

  # Order bumps

  - target: $.paths['/public_api/products/{id}/bumps/'].get
    update:
      summary: Listar os order bumps de um produto
      description: Um order bump é um item extra que o comprador pode acrescentar no checkout.
      x-mcp:
        name: order_bumps_list
        scopes: [read, products]
        keywords: [ofertas adicionais, itens extras, complementos, cross-sell]

  - target: $.paths['/public_api/products/{id}/bumps/'].post
    x-optional: true
    update:
      summary: Criar um order bump
      x-mcp:
        name: order_bumps_create
        scopes: [write, products]
        keywords: [oferta adicional no checkout, item extra, complemento, aumentar ticket médio, cross-sell, upsell]
        risk: write
        reason: It adds an item to a checkout, and the item can be removed.
        effect: Passa a oferecer {record.name|body.offer}[ por {amount}] no checkout do produto {path.0}.
        amount: { value: record.price, currency: record.currency|BRL }
        effectKey: [body.offer]
        readBack: { operation: 'GET /public_api/offers/{id}/', path: [body.offer] }

  - target: $.paths['/public_api/products/{id}/bumps/position_update/'].post
    x-optional: true
    update:
      summary: Reordenar os order bumps de um produto
      description: Ids de outros produtos são ignorados sem erro.
      x-mcp:
        name: order_bumps_position_update
        scopes: [write, products]
        keywords: [mudar a ordem, posição, sequência, aparecer primeiro, reorder, sort]
        risk: write
        reason: It only changes the order in which items are shown.
        repeatable: true
        effect: Muda a ordem dos order bumps do produto {path.0}.
        readBack: { operation: 'GET /public_api/products/{id}/bumps/' }

  - target: $.paths['/public_api/bumps/{id}/'].get
    x-optional: true
    update:
      summary: Consultar um order bump
      x-mcp:
        name: order_bumps_retrieve
        scopes: [read, products]
        keywords: [detalhes, item extra]

  - target: $.paths['/public_api/bumps/{id}/'].put
    x-optional: true
    update:
      summary: Atualizar um order bump
      x-mcp:
        name: order_bumps_update
        scopes: [write, products]
        keywords: [editar, título, texto, chamada, cta, preço riscado, item extra]
        risk: write
        reason: It changes fields that can be changed back.
        effect: 'Altera o order bump {record.title|path.0}[: {changes}].'

  - target: $.paths['/public_api/bumps/{id}/'].delete
    x-optional: true
    update:
      summary: Excluir um order bump
      x-mcp:
        name: order_bumps_destroy
        scopes: [write, products]
        keywords: [apagar, remover, tirar item extra do checkout]
        risk: destructive
        reason: The deletion is immediate and final.
        effect: Exclui o order bump {record.title|path.0}. Não pode ser desfeito.

  # Orders

  - target: $.paths['/public_api/orders/'].get
    x-optional: true
    update:
      summary: Listar pedidos (vendas)
      description: Para ver os mais recentes primeiro, use ordering -createdAt.
      x-mcp:
        name: orders_list
        scopes: [read, orders]
        keywords:
          [vendas de hoje, ontem, semana, últimas vendas, quem comprou, compras de um cliente, pagos, recusados,
           pix e boletos pendentes, aguardando pagamento, utm, recent, unpaid, vendi, who bought, sold today, declined]
        # These work, but the official contract declares only `page` and `limit`.
        query:
          search: { type: string, description: Busca por texto. }
          ordering: { type: string, description: 'Campo de ordenação, com "-" na frente para ordem decrescente.' }
          status:
            type: string
            description: Um ou mais valores separados por vírgula, como paid, waiting_payment, refused, refunded.
          type: { type: string, description: unique ou subscription. }
          offer_type: { type: string, description: 'main, upsell, downsell ou orderbump.' }
          paymentMethod: { type: string, description: 'pix, boleto, credit_card, threeDs e outros.' }
          customer: { type: string, description: E-mail do cliente. }
          product: { type: string, description: Id do produto. }
          paidAt: &date { type: string, description: AAAA-MM-DD ou ISO 8601. }
          paidAt__gt: *date
          paidAt__gte: *date
          paidAt__lt: *date
          paidAt__lte: *date
          amount: { type: number }
          amount__gt: { type: number }
          amount__gte: { type: number }
          amount__lt: { type: number }
          amount__lte: { type: number }
          utm_source: { type: string }
          utm_medium: { type: string }
          utm_campaign: { type: string }
          utm_term: { type: string }
          utm_content: { type: string }
          sck: { type: string }

  - target: $.paths['/public_api/orders/{id}/'].get
    update:
      summary: Consultar um pedido (venda)
      description: O líquido do vendedor é o commissionValue do produtor, e não amount menos fees.
      x-mcp:
        name: orders_retrieve
        scopes: [read, orders]
        keywords:
          [detalhes, status do pagamento, se o pix foi pago, caiu, comissão, motivo da recusa, payment went through,
           was it paid]

  - target: $.paths['/public_api/orders/analytics/'].get
    x-optional: true
    update:
      summary: Consultar o faturamento e os totais de vendas de um período
      x-mcp:
        name: orders_analytics_retrieve
        scopes: [read, orders]
        keywords:
          [quanto vendi, quanto faturei no mês, receita, lucro, relatório, métricas, desempenho, resumo, campanha,
           canal, bruto, líquido, revenue, report, metrics, ticket médio, anúncio, origem do tráfego, how much I made,
           earnings, last month]

  - target: $.paths['/public_api/orders/{id}/refund/'].post
    update:
      summary: Reembolsar um pedido
      description: >-
        Devolve o valor inteiro de qualquer pedido pago, mesmo que o comprador tenha desistido de pedir. Para aceitar
        uma solicitação do comprador, prefira refunds_approve_create. O pedido fica em in_settlement até a adquirente
        confirmar.
      x-mcp:
        name: orders_refund_create
        scopes: [write, orders]
        keywords:
          [estornar venda, devolver o dinheiro ao cliente, cancelar compra, money back, arrependimento, garantia]
        risk: destructive
        reason: It returns the whole payment to the buyer, and cannot be undone.
        effect: >-
          Reembolsa[ {amount}][ a {record.customer.name}][ ({record.product.name})] pelo pedido
          {record.refId|path.0}. Não pode ser desfeito.
        amount: { value: record.amount, currency: record.product.currency|BRL }
        effectKey: [path.0]
        readBack: { operation: 'GET /public_api/orders/{id}/' }
        outcome:
          field: status
          pending: [paid, refund_requested, in_settlement]
          succeeded: [refunded]
          failed: [acquirer_error]

  - target: $.paths['/public_api/orders/{id}/resend_approved_email/'].post
    update:
      summary: Reenviar o e-mail de compra aprovada
      description: Só para pedidos pagos. Não concede acesso ao conteúdo.
      x-mcp:
        name: orders_resend_approved_email_create
        scopes: [write, orders]
        keywords: [confirmação, comprovante, cliente não recebeu o email, mandar de novo, confirmation, receipt]
        risk: write
        inferred: destructive
        reason: It sends one more copy of an e-mail, and changes no record.
        effect: Envia de novo[ a {record.customer.name}] o e-mail de aprovação do pedido {record.refId|path.0}.

  - target: $.paths['/public_api/orders/{id}/resend_access/'].post
    x-optional: true
    update:
      summary: Reenviar o acesso ao conteúdo
      description: Concede ou renova o acesso qualquer que seja o status do pedido, mesmo sem pagamento.
      x-mcp:
        name: orders_resend_access_create
        scopes: [write, orders]
        keywords:
          [liberar acesso, aluno não consegue entrar no curso, área de membros, login, grant, perdeu a senha,
           members area]
        risk: write
        inferred: destructive
        reason: It grants access to content, and moves no money.
        effect: >-
          Libera o acesso[ de {record.customer.name}][ a {record.product.name}] pelo pedido {record.refId|path.0},
          esteja ele pago ou não.

  # Refund requests and disputes. These routes are newer than the last known edition of the official contract.

  - target: $.paths['/public_api/refunds/'].get
    x-optional: true
    update:
      summary: Listar solicitações de reembolso e reembolsos feitos
      description: Uma solicitação sem resposta é aprovada sozinha em autoApproveAt.
      x-mcp:
        name: refunds_list
        scopes: [read, orders]
        keywords: [quem pediu o dinheiro de volta, estornos pendentes, em aberto, refund requests]

  - target: $.paths['/public_api/refunds/{id}/'].get
    x-optional: true
    update:
      summary: Consultar o reembolso de um pedido
      x-mcp:
        name: refunds_retrieve
        scopes: [read, orders]
        keywords: [status do estorno, andamento, prazo da solicitação]

  - target: $.paths['/public_api/refunds/{id}/approve/'].post
    x-optional: true
    update:
      summary: Aprovar uma solicitação de reembolso
      description: Só vale enquanto o comprador mantém a solicitação. Repetir não devolve nada a mais.
      x-mcp:
        name: refunds_approve_create
        scopes: [write, orders]
        keywords: [aceitar o estorno que o cliente pediu, refund request]
        risk: destructive
        reason: It returns the whole payment to the buyer, and cannot be undone.
        repeatable: true
        effect: >-
          Aceita a solicitação e reembolsa[ {amount}][ a {record.customer.name}][ ({record.product.name})] pelo
          pedido {record.refId|path.0}. Não pode ser desfeito.
        amount: { value: record.amount, currency: record.product.currency|BRL }
        effectKey: [path.0]
        # A refund request has the id of its order, and only the order is known to carry the amount.
        readBack: { operation: 'GET /public_api/orders/{id}/' }
        outcome:
          field: status
          pending: [refund_requested, in_settlement]
          succeeded: [refunded]
          failed: [acquirer_error]
          poll: { operation: 'GET /public_api/refunds/{id}/' }

  - target: $.paths['/public_api/disputes/'].get
    x-optional: true
    update:
      summary: Listar disputas (chargebacks)
      x-mcp:
        name: disputes_list
        keywords: [compras contestadas no cartão, MED, fraude]

  - target: $.paths['/public_api/disputes/{id}/'].get
    x-optional: true
    update:
      summary: Consultar uma disputa (chargeback)
      x-mcp:
        name: disputes_retrieve
        keywords: [detalhes, andamento da contestação]

  # Charges

  - target: $.paths['/public_api/payments/'].post
    update:
      summary: Criar uma cobrança (Pix ou cartão)
      description: >-
        O preço vem da oferta. Cria um pedido, que orders_retrieve consulta. Um Pix fica em waiting_payment até o
        comprador pagar; um cartão pode voltar recusado.
      x-mcp:
        name: payments_create
        scopes: [write, payments]
        keywords: [gerar pix, qr code, copia e cola, cobrar cliente, cartão de crédito, emitir boleto, 3ds, credit card]
        risk: destructive
        reason: It charges a buyer.
        idempotencyHeader: X-Idempotency-Key
        effect: >-
          Cobra[ {amount}] de {body.customer.name} ({record.name|body.items.offerId}), por {body.paymentMethod}[,
          menos o cupom {body.coupon}][, em {body.installments}x mais eventuais juros]. E-mail: {body.customer.email}.
        # A charge names no price: its offer has it.
        readBack: { operation: 'GET /public_api/offers/{id}/', path: [body.items.offerId] }
        amount: { value: record.price, times: body.items.quantity, currency: record.currency|BRL }
        effectKey: [body.customer.email, body.items.offerId]
        secrets: { request: [body.card.token, body.threeDSecure.cavv] }
        outcome:
          field: status
          pending: [waiting_payment, processing, authorized, partially_paid, scheduled, retrying]
          # The states after `paid` also show that the charge went through.
          succeeded:
            [paid, refund_requested, in_settlement, acquirer_error, refunded, in_protest, prechargeback, chargedback, MED]
          failed: [declined, refused, blocked, canceled]
          reason: reason
          poll: { operation: 'GET /public_api/orders/{id}/', path: [reply.id] }

  # Subscriptions

  - target: $.paths['/public_api/subscriptions/'].get
    x-optional: true
    update:
      summary: Listar assinaturas
      x-mcp:
        name: subscriptions_list
        scopes: [read, subscriptions]
        keywords: [assinantes ativos, inadimplentes, em atraso, atrasadas, canceladas, overdue, devendo, churn, late]

  - target: $.paths['/public_api/subscriptions/'].post
    x-optional: true
    update:
      summary: Criar uma assinatura a partir de um pedido pago
      description: O período vem da oferta. Se o pedido já tem assinatura, devolve a que existe.
      x-mcp:
        name: subscriptions_create
        scopes: [write, subscriptions]
        keywords: [iniciar cobrança recorrente, recurring]
        risk: destructive
        reason: It starts recurring charges on a buyer.
        repeatable: true
        effect: >-
          Passa a cobrar[ {amount}][ de {record.customer.name}][ ({record.product.name})] a cada período, a partir do
          pedido {record.refId|body.parent_order_id}.
        readBack: { operation: 'GET /public_api/orders/{id}/', path: [body.parent_order_id] }
        amount: { value: record.baseAmount, currency: record.product.currency|BRL }
        effectKey: [body.parent_order_id]

  - target: $.paths['/public_api/subscriptions/{id}/'].get
    x-optional: true
    update:
      summary: Consultar uma assinatura
      x-mcp:
        name: subscriptions_retrieve
        scopes: [read, subscriptions]
        keywords: [detalhes, status, próxima cobrança, quando renova, vencimento, next renewal]

  - target: $.paths['/public_api/subscriptions/{id}/cancel/'].post
    x-optional: true
    update:
      summary: Cancelar uma assinatura
      x-mcp:
        name: subscriptions_cancel_create
        scopes: [write, subscriptions]
        keywords:
          [parar de cobrar, interromper recorrência, encerrar plano, unsubscribe, stop billing, quer sair, desistiu]
        risk: destructive
        reason: It ends a subscription at once, and no operation is known to restore it.
        effect: >-
          Cancela agora a assinatura[ de {record.customer.name}][, de {amount} por período] ({path.0}).
          Não haverá novas cobranças.
        amount: { value: record.amount, currency: BRL }
        readBack: { operation: 'GET /public_api/subscriptions/{id}/' }

  - target: $.paths['/public_api/subscriptions/{id}/billing-cycles/'].get
    x-optional: true
    update:
      summary: Listar os ciclos de cobrança de uma assinatura
      x-mcp:
        name: subscriptions_billing_cycles_list
        scopes: [read, subscriptions]
        keywords: [mensalidades pagas, faturas, renovações, histórico de pagamentos, billing history]

  # Customers. Their scopes are unknown, as are those of disputes.

  - target: $.paths['/public_api/customers/'].get
    x-optional: true
    update:
      summary: Listar clientes
      x-mcp:
        name: customers_list
        keywords: [base de compradores, contatos, leads, buscar por nome ou email, quantos alunos tenho, contacts]

  - target: $.paths['/public_api/customers/{id}/'].get
    x-optional: true
    update:
      summary: Consultar um cliente
      x-mcp:
        name: customers_retrieve
        keywords: [dados, cadastro, contato, telefone, whatsapp, email, phone]

  # Webhooks. The signing secret is in each webhook's `fields`, and in the body of each delivery.

  - target: $.paths['/public_api/webhook/'].get
    x-optional: true
    update:
      summary: Listar webhooks
      x-mcp:
        name: webhook_list
        scopes: [read, webhooks]
        keywords: [integrações, notificações configuradas, urls, integrations]
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/'].post
    update:
      summary: Criar um webhook
      description: O segredo de assinatura vem mascarado. A pessoa o vê na página de aprovação, por 24 horas.
      x-mcp:
        name: webhook_create
        scopes: [write, webhooks]
        keywords:
          [ser avisado quando vender, receber notificação, integrar sistema, automação, n8n, zapier, notify, crm,
           carrinho abandonado, abandoned cart]
        risk: destructive
        reason: It sends buyers' personal data to a new address, and what was sent cannot be taken back.
        effect: Passa a enviar os dados pessoais dos compradores para {body.url}.
        effectKey: [body.url]
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/{id}/'].get
    update:
      summary: Consultar um webhook
      x-mcp:
        name: webhook_retrieve
        scopes: [read, webhooks]
        keywords: [detalhes, configuração, eventos assinados]
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/{id}/'].put
    x-optional: true
    update:
      summary: Atualizar um webhook
      x-mcp:
        name: webhook_update
        scopes: [write, webhooks]
        keywords: [trocar a url, mudar eventos, editar integração]
        risk: write
        reason: It changes fields that can be changed back.
        effect: 'Altera o webhook {record.name|path.0}, que recebe dados pessoais dos compradores[: {changes}].'
        # Buyers' data would go to that address.
        approveWhen: [{ value: body.url }, { value: body.status, in: [deleted] }]
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/{id}/'].delete
    x-optional: true
    update:
      summary: Excluir um webhook
      x-mcp:
        name: webhook_destroy
        scopes: [write, webhooks]
        keywords: [apagar, remover integração, parar de receber notificações]
        risk: destructive
        reason: Deliveries stop, and a new webhook would have another secret.
        effect: Exclui o webhook {record.name|path.0}. O destino[ {record.url}] deixa de receber eventos.

  - target: $.paths['/public_api/webhook/event_history/'].get
    x-optional: true
    update:
      summary: Listar o histórico de entregas dos webhooks
      description: event_status é o status HTTP do destino; event_status__gte 400 mostra as entregas que falharam.
      x-mcp:
        name: webhook_event_history_list
        scopes: [read, webhooks]
        keywords:
          [eventos enviados, falhas, erros, webhook não chegou, logs, failed deliveries, integração não recebeu,
           notificação não chegou]
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/event_resend/{id}/'].post
    update:
      summary: Reenviar uma entrega de webhook
      description: Envia o conteúdo guardado, mesmo que o pedido tenha mudado desde então.
      x-mcp:
        name: webhook_event_resend_create
        scopes: [write, webhooks]
        keywords: [reprocessar evento que falhou, disparar de novo, retry, replay, redeliver]
        risk: write
        reason: It repeats a delivery, which receivers must expect anyway.
        effect: Envia de novo a entrega {path.0} ao destino do webhook, que pode processá-la outra vez.
        secrets: { reply: ['**.secret'] }

  - target: $.paths['/public_api/webhook/event_test/{id}/'].post
    update:
      summary: Enviar um evento de teste a um webhook
      x-mcp:
        name: webhook_event_test_create
        scopes: [write, webhooks]
        keywords: [testar integração, simular venda, verificar se funciona, ping]
        risk: write
        reason: It sends sample data to the seller's own receiver.
        effect: Envia um evento com dados fictícios ao destino do webhook {path.0}.
        secrets: { reply: ['**.secret'] }
        # The documentation calls this parameter `event`; the integrations that we know send `event_id`.
        query:
          event_id: { type: string, description: O evento a simular. }

  # Fees, balance and withdrawals

  - target: $.paths['/public_api/fees/'].get
    x-optional: true
    update:
      summary: Consultar as taxas e os prazos de recebimento
      x-mcp:
        name: fees_retrieve
        scopes: [read, payments]
        keywords:
          [quanto a Cakto cobra por venda, custo do pix e do cartão, percentual, pricing, rates, em quantos dias libera,
           comissão da plataforma]

  - target: $.paths['/public_api/balance/'].get
    update:
      summary: Consultar o saldo
      description: O total é a soma de available, pending, anticipatable, reserved e refundBlocked, e de nada mais.
      x-mcp:
        name: balance_retrieve
        scopes: [read, payments]
        keywords:
          [quanto dinheiro tenho na conta, disponível para saque, retido, a receber, antecipação, funds,
           quanto posso sacar, available to withdraw]

  - target: $.paths['/public_api/balance/schedule/'].get
    update:
      summary: Consultar a agenda de liberação do saldo
      x-mcp:
        name: balance_schedule_retrieve
        scopes: [read, payments]
        keywords:
          [recebíveis, quando o dinheiro cai, quando vou receber, previsão, calendário, upcoming releases,
           valores a receber nos próximos dias, semana que vem, when money is released]

  - target: $.paths['/public_api/installment-interest/'].get
    update:
      summary: Consultar os juros de parcelamento do vendedor
      x-mcp:
        name: installment_interest_retrieve
        scopes: [read, payments]
        keywords: [tabela de juros, acréscimo por parcela, 12x]

  - target: $.paths['/public_api/installment-interest/'].put
    update:
      summary: Substituir os juros de parcelamento do vendedor
      description: Substitui a tabela inteira. Consulte a atual antes, e envie todas as parcelas que devem ficar.
      x-mcp:
        name: installment_interest_update
        scopes: [write, payments]
        keywords: [alterar, configurar, ativar, desativar juros, repassar juros ao comprador, sem juros, 12x]
        risk: destructive
        reason: It replaces the whole table, keeps no history, and changes what every buyer pays.
        effect: >-
          Substitui toda a tabela de juros, sem guardar a anterior. Muda o que os compradores pagam[: {changes}].

  - target: $.paths['/public_api/withdrawals/'].get
    update:
      summary: Listar saques
      x-mcp:
        name: withdrawals_list
        scopes: [read, withdrawals_read]
        keywords: [histórico de saques, quanto já saquei, transferências feitas, extrato]

  - target: $.paths['/public_api/withdrawals/'].post
    update:
      summary: Solicitar um saque
      description: O dinheiro vai para a chave Pix salva no painel, depois de uma análise. São aceitos dois por hora.
      x-mcp:
        name: withdrawals_create
        scopes: [write, withdrawals_write]
        keywords:
          [sacar dinheiro, transferir o saldo para minha conta bancária, tirar dinheiro, cash out, transfer,
           send money to my bank account]
        risk: destructive
        reason: It moves money out of the account.
        idempotencyHeader: X-Idempotency-Key
        effect: Saca {amount} do saldo para a chave Pix cadastrada no painel.
        amount: { value: body.amount, currency: BRL }
        effectKey: [body.amount]
        outcome:
          field: status
          # A blocked withdrawal is not known to have given the money back, so it does not count as failed.
          pending: [pending, blocked]
          succeeded: [approved]
          failed: [rejected]
          reason: reason
          poll: { operation: 'GET /public_api/withdrawals/{id}/', path: [reply.id] }

  - target: $.paths['/public_api/withdrawals/{id}/'].get
    update:
      summary: Consultar um saque
      x-mcp:
        name: withdrawals_retrieve
        scopes: [read, withdrawals_read]
        keywords: [status, se o saque caiu, foi aprovado, motivo da rejeição]

  # Service invoices (NFS-e)

  - target: $.paths['/public_api/nfse/notas/{id}/cancelar/'].post
    x-optional: true
    update:
      summary: Cancelar uma nota fiscal avulsa
      x-mcp:
        name: nfse_nota_cancelar
        scopes: [read, write, nfse]
        keywords: [NFS-e, nota de serviço emitida por engano, standalone tax invoice]
        risk: destructive
        reason: Cancelling a tax invoice is final.
        effect: Cancela a nota fiscal avulsa {path.0}. Não pode ser desfeito.
        effectKey: [path.0]

  - target: $.paths['/public_api/nfse/notas-de-venda/{id}/cancelar/'].post
    x-optional: true
    update:
      summary: Cancelar a nota fiscal de uma venda
      x-mcp:
        name: nfse_nota_venda_cancelar
        scopes: [read, write, nfse]
        keywords: [NFS-e, nota de serviço do pedido, tax invoice]
        risk: destructive
        reason: Cancelling a tax invoice is final.
        effect: Cancela a nota fiscal de venda {path.0}. Não pode ser desfeito.
        effectKey: [path.0]

  - description: Keeps the secret masked in any webhook operation that the actions above did not reach.
    target: $.paths.*[?@.tags[?@ == 'webhook'] && !@['x-mcp']]
    x-optional: true
    update:
      x-mcp:
        secrets: { reply: ['**.secret'] }
