name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.100
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/shiftmeter
            ~/.cargo/registry
            target
          key: ${{ runner.os }}-${{ hashFiles('**/environment.yml', 'Cargo.lock') }}
      - run: make test
      - run: make test-slow
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results
