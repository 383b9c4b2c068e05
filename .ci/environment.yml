# The checkers that .ci/run uses. Students never need them.
name: warpbook-checks
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22 # Its own headers, which clang-tidy needs.
  - clang-format=22
  - clang-tools=22
  - shellcheck
