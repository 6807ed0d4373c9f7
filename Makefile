VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
DIST      ?= dist

BUILD   = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)"
SHIPPED = $(wildcard README.md CHANGELOG.md LICENSE docs examples)
MODULES = $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path '*/node_modules/*'))
SHA256  = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: build test race lint generate image dist clean

build:
	$(BUILD) ./cmd/gpserver

test:
	go tool gotestsum

# The packages that share memory between goroutines. The race detector needs a C compiler.
race:
	CGO_ENABLED=1 go tool gotestsum -- -race ./cmd/... ./internal/api/... ./internal/express ./internal/service/... ./internal/store/... ./internal/linalg ./internal/table

lint:
	for module in $(MODULES); do (cd $$module && go vet ./... && golangci-lint run) || exit; done

generate:
	go generate ./...

image:
	docker build --build-arg VERSION=$(VERSION) --tag gpserver .

# One archive for each of PLATFORMS, and their checksums.
dist: $(PLATFORMS:%=dist-%)
	cd "$(DIST)" && $(SHA256) gpserver_$(VERSION)_*.* > SHA256SUMS

dist-%: NAME = gpserver_$(VERSION)_$*
dist-%: SYSTEM = $(subst _, ,$*)
dist-%:
	rm -rf "$(DIST)/$(NAME)" "$(DIST)/$(NAME).zip"
	GOOS=$(word 1,$(SYSTEM)) GOARCH=$(word 2,$(SYSTEM)) $(BUILD) -o "$(DIST)/$(NAME)/" ./cmd/gpserver
	cp -R $(SHIPPED) "$(DIST)/$(NAME)"
	cd "$(DIST)" && $(if $(filter windows,$(SYSTEM)),zip -qr $(NAME).zip,tar -czf $(NAME).tar.gz) $(NAME)
	rm -r "$(DIST)/$(NAME)"

clean:
	rm -rf gpserver dist
