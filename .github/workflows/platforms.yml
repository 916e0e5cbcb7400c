# The golden hashes on real machines, and the C++ layer for Windows. This workflow has not been run
# yet: only actionlint has seen it.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  golden:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
          - { runner: windows-2022, target: i686-pc-windows-msvc }
          - { runner: macos-15, target: aarch64-apple-darwin }
    defaults:
      run:
        shell: bash
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update --target "$CARGO_BUILD_TARGET"
      - name: Golden hashes, with overflow checks
        run: cargo run --locked --package samestep-golden
      - name: Golden hashes, fully optimised
        run: cargo run --locked --package samestep-golden --release
      - name: Build the runtime that games link
        run: cargo build --locked --package samestep-runtime --release

  msvc:
    name: The headers and the Unreal plugin with cl
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: ilammy/msvc-dev-cmd@v1
      - name: Build the runtime
        run: cargo build --locked --package samestep-runtime --features quic
      - name: Build against the stand-in engine, with Unreal's warnings and both preprocessors
        run: python scripts/check_msvc.py cl --link target/debug/samestep.lib
        env:
          PYTHONUTF8: "1"

  wine:
    name: The C++ tests and the examples with MinGW and Wine
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update --target x86_64-pc-windows-gnu
      - name: Install MinGW, Wine and Clang
        run: sudo .ci/run install_windows_tools
      - run: .ci/run check_windows
