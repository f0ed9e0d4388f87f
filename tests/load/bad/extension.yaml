openapi: 3.1.0
info: { title: Shop, version: "1" }
servers: [{ url: https://shop.test }]
x-mcp:
  synonims: []
paths:
  /orders:
    x-mcp: { disabled: true }
    get:
      x-mcp: { gate: aproval }
    post:
      risk: destructive
      x-mcp:
        risk: destrutive
        readBack: { volatil: [updated_at] }
