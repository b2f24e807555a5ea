# What Linux can only type-check. The rest is in .ci/run.
name: Apple's platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: Build for ${{ matrix.platform }}
    runs-on: macos-26
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # For macOS, a release build has both architectures.
        platform: [iOS, macOS]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Between them, these products depend on every library.
      - name: Build the libraries as an app does
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          for scheme in EspalierKit EspalierEncryption EspalierHTTP EspalierReaders; do
            xcodebuild build -quiet -scheme "$scheme" -configuration Release \
              -destination "generic/platform=$PLATFORM" CODE_SIGNING_ALLOWED=NO
          done

  test:
    name: Test on macOS
    runs-on: macos-26
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Package.swift leaves out the tests of the programs here, since they need Linux's tools.
      - name: Test the libraries
        run: swift test
      - name: Run the examples
        run: |
          for name in FileBrowser Outliner Picker; do
            ".build/debug/${name}Example" | diff -u "docs/examples/$name/output.txt" -
          done
      - name: Build with the trait Readers
        run: swift build --traits Readers --target EspalierReaders
