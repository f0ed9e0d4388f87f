overlay: 1.0.0
info: { title: Help desk for MCP, version: 1.0.0 }
actions:
  - target: $.paths['/knowledge/articles'].post
    update:
      x-mcp:
        # As at 6MM, a create runs at once, with no preview.
        gate: none
  - target: $.paths['/knowledge/articles/{id}'].delete
    update:
      x-mcp:
        requireVersion: true
        readBack: { volatile: [views] }
