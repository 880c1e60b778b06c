name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # Ubuntu's chromium is a snap, and the runner already has Chrome.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      # .ci/run does not run as root here, so it cannot install these itself.
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends texlive-latex-recommended poppler-utils
      - run: bash .ci/run
