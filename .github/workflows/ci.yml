name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - &check-out
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: ./scripts/test

  dotnet:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - *check-out
      - uses: actions/setup-dotnet@a98b56852c35b8e3190ac28c8c2271da59106c68 # v6.0.0
        with:
          dotnet-version: |
            8.0.x
            10.0.x
      - run: ./scripts/test --dotnet

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - *check-out
      - run: sudo ./scripts/check-image

  workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - *check-out
      - run: ./scripts/check-workflows

  mutants:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 70
    steps:
      - *check-out
      # The gate runs our tests with .venv.
      - run: source scripts/setup && install_python requirements-dev.txt
      - uses: ./runner
        with:
          include: mutant_killer/**/*.py
