# Everything that builds, runs and tests Shiftmeter. `make` installs it in the user's cache folder.
name: shiftmeter
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - trunk=0.21.14
  - dart-sass=1.100.0
  - binaryen=121
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - openshift-cli=4.20.2
  - etcd=3.4
  - caddy=2.11
  - nodejs=24
  - shellcheck=0.11
