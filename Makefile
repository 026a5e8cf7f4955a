VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X main.version=$(VERSION)
GOLANGCI_LINT := bin/tools/golangci-lint-v2.15.0

.PHONY: build install test lint bench clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/observer ./cmd/observer

install:
	go install -ldflags '$(LDFLAGS)' ./cmd/observer

test:
	go test ./...

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv $(@D)/golangci-lint $@

# MB is the size of the generated history; HISTORY names a home folder to use instead.
# CCUSAGE, the path of that binary, adds it to the run.
MB ?= 1000
bench: build
	go test ./cmd/observer -run '^$$' -bench . -benchtime 5x -timeout 0 \
		-args -observer $(abspath bin/observer) -mb $(MB) -history '$(HISTORY)' -ccusage '$(CCUSAGE)'

clean:
	rm -rf bin
