OPUNTIA := node dist/cli.js
TSX := node --import tsx

.DEFAULT_GOAL := help
.PHONY: help build demo test lint generate serve chaos soak bench bench-wide bench-search bench-risk bench-store real prism use-cakto-contract fetch-kobana

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F ':.*## ' '{ printf "  make %-20s %s\n", $$1, $$2 }'

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

build: node_modules/.package-lock.json
	@npm run --silent build

demo: build ## Watch a real MCP client use the Cakto server on the sandbox
	@$(OPUNTIA) generate openapi/cakto
	@$(TSX) scripts/demo/main.ts

test: build ## Run the tests
	npm test

lint: build ## Run the linter, the type checker and the drift check
	npm run lint
	npm run typecheck
	$(OPUNTIA) generate --check

generate: build ## Compile every folder under openapi/
	@$(OPUNTIA) generate

serve: build ## Serve Cakto on the sandbox, at http://127.0.0.1:3333/mcp
	@$(OPUNTIA) serve generated/cakto --sandbox --http 3333

chaos: build ## Make 10,000 writes through faults and crashes, and count duplicates (ARGS=--help)
	@$(TSX) bench/chaos/main.ts $(ARGS)

soak: build ## Keep 200 callers busy for five minutes, and watch memory (ARGS=--help)
	@$(TSX) bench/soak/main.ts $(ARGS)

bench/rivals/node_modules/.package-lock.json: bench/rivals/package-lock.json
	npm ci --no-audit --no-fund --loglevel=error --prefix bench/rivals

bench: build bench/rivals/node_modules/.package-lock.json ## Measure Opuntia and its rivals in one run (ARGS=--help)
	@$(TSX) bench/main.ts $(ARGS)

bench-wide: build bench/rivals/node_modules/.package-lock.json ## Time every command and call on large contracts (ARGS=--help)
	@$(TSX) bench/wide/main.ts $(ARGS)

bench-search: build bench/rivals/node_modules/.package-lock.json ## Score search on labelled intents (ARGS=--help)
	@$(TSX) bench/search/main.ts $(ARGS)

bench-risk: build ## Score inferred risk on labelled operations (ARGS=--help)
	@$(TSX) bench/risk/main.ts $(ARGS)

bench-store: build ## Time limits and history on a journal of a million rows (ARGS=--help)
	@$(TSX) bench/store/main.ts $(ARGS)

real: build ## Do a day's work on a real Gitea and Vault, installed with micromamba
	@$(TSX) bench/real/main.ts $(ARGS)

tests/prism/node_modules/.package-lock.json: tests/prism/package-lock.json
	npm ci --no-audit --no-fund --loglevel=error --prefix tests/prism

prism: build tests/prism/node_modules/.package-lock.json ## Have Prism judge every generated example (CONTRACTS=files)
	@$(TSX) tests/prism/main.ts $(CONTRACTS)

use-cakto-contract: build ## Swap in Cakto's official contract (FROM=file or URL)
	@$(TSX) scripts/use-cakto-contract.ts "$(FROM)"

fetch-kobana: build ## Fetch Kobana's public contracts into openapi/
	@$(OPUNTIA) update openapi/kobana openapi/kobana-v2
