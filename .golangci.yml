version: "2"
run:
  build-tags: [g3n]
linters:
  default: standard
  enable: [bodyclose, errorlint, intrange, misspell, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
