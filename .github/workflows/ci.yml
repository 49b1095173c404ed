name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  # Formatting, lints, every test and every scene, as before a change lands.
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # One set of goldens holds on every platform. The legs that need a driver are measured only on x86-64 Linux.
  platform:
    name: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, adapter: lavapipe }
          - { runner: ubuntu-24.04-arm, adapter: none }
          - { runner: macos-15, adapter: none }
          - { runner: windows-2025, adapter: none }
          - { runner: windows-11-arm, adapter: none }
    uses: ./.github/workflows/verify.yml
    with:
      runner: ${{ matrix.runner }}
      adapter: ${{ matrix.adapter }}
