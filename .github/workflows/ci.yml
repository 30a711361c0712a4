name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    name: Tests and linters
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  systems:
    name: Tests
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest --quiet --numprocesses auto

  action:
    name: The Action, on the example
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      # No options, as in the manual. The token only reads, and the job uploads nothing.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1 # zizmor: ignore[artipacked]
      # The example is faulty on purpose, so this must fail, and its findings stay out of code scanning.
      - id: memlint
        uses: ./ # zizmor: ignore[self-repository] actionlint checks the inputs of this form
        continue-on-error: true
        with:
          paths: examples
          base: none
          upload-sarif: false
      - name: Check that it failed on the example's findings
        shell: bash
        env:
          OUTCOME: ${{ steps.memlint.outcome }}
          ERRORS: ${{ steps.memlint.outputs.errors }}
          SARIF: ${{ steps.memlint.outputs.sarif-file }}
          PATCH: ${{ steps.memlint.outputs.patch-file }}
        run: |
          test "$OUTCOME" = failure
          test "$ERRORS" -gt 0
          test -s "$SARIF"
          git apply --check "$PATCH"
