version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    depguard:
      # Imports point one way. Each rule lists all that its packages may import from this module.
      rules:
        mathematics:
          files: ["**/internal/linalg/**", "**/internal/model/**", "**/internal/study/**"]
          deny:
            - { pkg: net/http, desc: the mathematics knows nothing of HTTP }
            - { pkg: database/sql, desc: the mathematics knows nothing of SQL }
            - { pkg: github.com/prometheus, desc: the mathematics knows nothing of metrics }
        foundations:
          list-mode: lax
          files: ["**/internal/linalg/**", "**/internal/model/gp/**", "**/internal/express/**"]
          deny: &project [{ pkg: gpserver/, desc: this import points the wrong way; see docs/architecture.md }]
        kernel-and-optimize:
          list-mode: lax
          files: ["**/internal/model/kernel/**", "**/internal/model/optimize/**"]
          allow: [gpserver/internal/linalg, gpserver/internal/model/gp]
          deny: *project
        methods:
          list-mode: lax
          files: ["**/internal/model/exact/**", "**/internal/model/inducing/**", "**/internal/model/vecchia/**", "!$test"]
          allow: [gpserver/internal/linalg, gpserver/internal/model/gp, gpserver/internal/model/kernel, gpserver/internal/model/optimize, gpserver/internal/model/exact]
          deny: *project
        model-and-study:
          list-mode: lax
          files: ["**/internal/model/**", "**/internal/study/**"]
          allow: [gpserver/internal/linalg, gpserver/internal/model]
          deny: *project
        edges:
          list-mode: lax
          files: ["**/internal/table/**", "**/internal/plot/**", "**/internal/store/**", "!$test"]
          allow: [gpserver/internal/model/gp]
          deny: *project
        service:
          files: ["**/internal/service/**"]
          deny:
            - { pkg: gpserver/internal/api, desc: the service knows nothing of HTTP }
            - { pkg: gpserver/internal/table, desc: tables are read by the api }
            - { pkg: gpserver/internal/plot, desc: plots are drawn by the api }
        api:
          files: ["**/internal/api/**", "!$test"]
          deny:
            - { pkg: gpserver/internal/store, desc: the api reaches the store through the service }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
