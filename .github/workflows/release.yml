# Builds every gem and tries each on its own platform. For a tag, it attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  glibc:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        platform: [x86_64-linux, aarch64-linux]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bin/setup
      - run: rake gem:native PLATFORMS=${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: gem-${{ matrix.platform }}
          path: pkg/*.gem

  musl:
    runs-on: ${{ matrix.runner }}
    strategy:
      matrix:
        include:
          - { platform: x86_64-linux-musl, runner: ubuntu-24.04 }
          - { platform: aarch64-linux-musl, runner: ubuntu-24.04-arm }
    steps:
      - uses: actions/checkout@v4
      - name: Compile for each Ruby, in its Alpine image
        run: |
          for ruby in 3.1 3.2 3.3 3.4 4.0; do
            docker run --rm --volume "$PWD:/rumo" --workdir /rumo "ruby:$ruby-alpine" .github/on-alpine gem:compile
          done
      - run: docker run --rm --volume "$PWD:/rumo" --workdir /rumo ruby:4.0-alpine .github/on-alpine gem:pack
      - uses: actions/upload-artifact@v4
        with:
          name: gem-${{ matrix.platform }}
          path: pkg/*.gem

  macos:
    runs-on: macos-15
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - { uses: ruby/setup-ruby@v1, with: { ruby-version: "3.1" } }
      - run: rake gem:compile
      - { uses: ruby/setup-ruby@v1, with: { ruby-version: "3.2" } }
      - run: rake gem:compile
      - { uses: ruby/setup-ruby@v1, with: { ruby-version: "3.3" } }
      - run: rake gem:compile
      - { uses: ruby/setup-ruby@v1, with: { ruby-version: "3.4" } }
      - run: rake gem:compile
      - { uses: ruby/setup-ruby@v1, with: { ruby-version: "4.0" } }
      - run: rake gem:compile gem:pack
      - uses: actions/upload-artifact@v4
        with:
          name: gem-arm64-darwin
          path: pkg/*.gem

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: bin/setup
      - run: rake gem:source
      - run: gem install --local --user-install --no-document pkg/*.gem
      - run: ruby test/packaging/smoke.rb
      - uses: actions/upload-artifact@v4
        with:
          name: gem-source
          path: pkg/*.gem

  smoke:
    needs: [glibc, macos]
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-24.04-arm, macos-15]
        ruby: ["3.1", "3.2", "3.3", "3.4", "4.0"]
    steps:
      - uses: actions/checkout@v4
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: ${{ matrix.ruby }}
      - uses: actions/download-artifact@v4
        with:
          pattern: gem-*
          path: pkg
          merge-multiple: true
      - run: rake gem:smoke

  smoke-musl:
    needs: musl
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        ruby: ["3.1", "3.2", "3.3", "3.4", "4.0"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: gem-*-musl
          path: pkg
          merge-multiple: true
      - run: docker run --rm --volume "$PWD:/rumo" --workdir /rumo ruby:${{ matrix.ruby }}-alpine rake gem:smoke

  draft:
    if: github.ref_type == 'tag'
    needs: [source, smoke, smoke-musl]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: gem-*
          path: pkg
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" pkg/*.gem --repo "$GITHUB_REPOSITORY" --draft --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
