# The SDK and the plugin folder for each platform. This workflow has not been run yet: only
# actionlint has seen it.
name: SDK

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  engine:
    name: One JavaScript engine for all platforms
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - name: Install Clang for WebAssembly
        run: sudo apt-get update && sudo apt-get install clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32
      - name: Compile QuickJS
        run: |
          cargo check --locked --package samestep-javascript --no-default-features
          cp "$SAMESTEP_JS_CACHE"/*.wasm engine.wasm
        env:
          SAMESTEP_JS_CACHE: ${{ runner.temp }}/engine
          SAMESTEP_REQUIRE_TOOLS: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: javascript-engine
          path: engine.wasm

  sdk:
    name: ${{ matrix.platform }}
    needs: engine
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: Linux }
          - { runner: windows-2022, platform: Win64 }
          - { runner: macos-15, platform: Mac }
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: stable
      SAMESTEP_JS_ENGINE: ${{ github.workspace }}/engine.wasm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: javascript-engine
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update
      - name: Install micromamba, which fetches the compilers for glibc 2.17
        if: matrix.platform == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the SDK and the plugin folder
        run: python scripts/build_sdk.py
      - name: Run the examples from the unpacked SDK
        run: |
          cp -R tests/sdk/consumer "$RUNNER_TEMP/consumer"
          cp -R examples "$RUNNER_TEMP/consumer/examples"
          find target/sdk -maxdepth 1 -type f -exec cp {} "$RUNNER_TEMP/sdk-archive" \;
          cd "$RUNNER_TEMP"
          cmake -E tar xf sdk-archive
          mv samestep-* sdk
          cmake -S consumer -B build -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/sdk" -DCOMPONENTS=quic
          cmake --build build --config Release
          ctest --test-dir build --build-config Release --output-on-failure
      - name: Check that it runs on glibc 2.17
        if: matrix.platform == 'Linux'
        run: python scripts/old_linux.py "$RUNNER_TEMP"/sdk/{bin/samestep,lib/libsamestep.so}
      - name: Check that it is universal
        if: matrix.platform == 'Mac'
        run: |
          for file in "$RUNNER_TEMP"/sdk/{bin/samestep,lib/*.a,lib/*.dylib}; do
            lipo "$file" -verify_arch arm64 x86_64
          done
      - uses: actions/upload-artifact@v4
        with:
          name: sdk-${{ matrix.platform }}
          path: |
            target/sdk/*.tar.gz
            target/sdk/*.zip
          if-no-files-found: error
      - name: Gather the plugin folder
        run: mv target/sdk/*-unreal plugin
      - uses: actions/upload-artifact@v4
        with:
          name: plugin-${{ matrix.platform }}
          path: plugin
          if-no-files-found: error

  plugin:
    name: One plugin for all platforms
    needs: sdk
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      # One at a time, since they share files, which a merge would write at once and could spoil.
      - uses: actions/download-artifact@v4
        with: { name: plugin-Linux, path: plugin }
      - uses: actions/download-artifact@v4
        with: { name: plugin-Mac, path: plugin }
      - uses: actions/download-artifact@v4
        with: { name: plugin-Win64, path: plugin }
      - uses: actions/upload-artifact@v4
        with: { name: unreal-plugin, path: plugin, if-no-files-found: error }
