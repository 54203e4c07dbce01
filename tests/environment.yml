# What only the tests and the linters need, so that `make demo` and `make serve` do not wait for it.
name: shiftmeter-tests
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7
  - cargo-deny=0.19
  - firefox=157
  - nginx=1.31
  - oauth2-proxy=7.15
