# The programs besides Rust that build and run Shiftmeter. `make` installs them in the user's cache folder.
name: shiftmeter
channels:
  - conda-forge
  - nodefaults
dependencies:
  - trunk=0.21.14
  - dart-sass=1.100.0
  - binaryen=121
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - openshift-cli=4.20.2
  - etcd=3.4
  - caddy=2.11
  - shellcheck=0.11
