# Builds the command once for a platform, verifies the scenes in shards, and merges their reports.
name: Verify

on:
  workflow_call:
    inputs:
      runner:
        description: The label of the runners to use
        type: string
        required: true
      adapter:
        description: "`lavapipe`, which is then installed, or `none`"
        type: string
        required: true

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ inputs.runner }}
      - run: cargo build --locked --package twinpass-cli
      - uses: actions/upload-artifact@v5
        with:
          name: program.${{ inputs.runner }}
          path: |
            target/debug/twinpass
            target/debug/twinpass.exe
          if-no-files-found: error
          retention-days: 1

  shard:
    needs: build
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      ADAPTER: ${{ inputs.adapter }}
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          name: program.${{ inputs.runner }}
          path: bin
      # An artifact keeps no permissions.
      - run: chmod +x bin/*
      - if: inputs.adapter == 'lavapipe'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends mesa-vulkan-drivers libvulkan1
      - run: bin/twinpass doctor --adapter "$ADAPTER"
      - run: bin/twinpass verify --adapter "$ADAPTER" --shard "$SHARD" --json shard/result.json --report shard/report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: shard.${{ inputs.runner }}.${{ matrix.shard }}
          path: shard
          overwrite: true
          retention-days: 1

  # It fails if any scene did, or if a shard left no report.
  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: program.${{ inputs.runner }}
          path: bin
      - run: chmod +x bin/*
      - uses: actions/download-artifact@v6
        with:
          pattern: shard.${{ inputs.runner }}.*
          path: shards
      - run: bin/twinpass merge shards --report report/report.html --junit report/junit.xml --json report/result.json
      # `twinpass review` and `twinpass accept` take this artifact's zip as it is downloaded.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: report.${{ inputs.runner }}
          path: report
          overwrite: true
