# What an agent may do with a Cakto account. Copy this file, change the amounts, and start the server with
#
#   opuntia serve generated/cakto --rules cakto.rules.yaml
#
# or set CAKTO_RULES to its path. No tool can change it, and it is read once, at the start.
# Amounts are in reais, with a point and no thousands separator: 1500 or 1500.50.

# The model sees ******** in place of these fields, at any depth. Keep the quotes.
hide: ['**.phone', '**.docNumber']

rules:
  # A withdrawal still needs your approval. Past these amounts it is refused, and nobody is asked.
  # "day" is any 24 hours.
  - tools: [withdrawals_create]
    limit: { each: 500, day: 500 }

  # The agent may refund up to R$ 50 without asking you, until refunds reach R$ 300 in a day.
  # You are asked about any other refund, and about any that looks like a duplicate.
  - tools: [orders_refund_create]
    approveAbove: 50
    limit: { day: 300 }

  # A change to an offer, such as its price, normally asks nobody.
  - tools: [offers_update]
    approve: true

  # A group stands for all its tools. These are not listed, and cannot be called in any way.
  - tools: [webhook]
    deny: true
