# release/build.sh runs this. It sets VERSION and PYTHON.
version: 2
project_name: mashgym

env:
  - CGO_ENABLED=0

builds:
  - &command
    id: agent
    main: ./cmd/agent
    binary: agent
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/mashgym/mashgym/internal/version.release=v{{ .Version }}"]
  - <<: *command
    id: envserver
    main: ./cmd/envserver
    binary: envserver
    hooks:
      post:
        - cmd: "{{ .Env.PYTHON }} -m pip wheel --quiet --no-deps --wheel-dir dist ./python"
          env: ["WHEEL_SERVER={{ .Path }}", "WHEEL_TARGET={{ .Os }}/{{ .Arch }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    wrap_in_directory: true
    files: [LICENSE, README.md, CHANGELOG.md, docs, examples/levels]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.whl

snapshot:
  version_template: "{{ .Env.VERSION }}"

release:
  disable: true
