name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      UV_TORCH_BACKEND: cpu # the package check reads it too
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: quarto-dev/quarto-actions/setup@v2
      - name: Take torch's CPU build, and not several GB of CUDA
        run: |
          pip install uv
          python -m venv .venv
          uv pip install --python .venv -c constraints.txt torch
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _docs

  # The Makefile needs a Unix shell, so these two check the installed program instead.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt ".[serve,stats]" playwright
      - run: python -m playwright install chromium
      - run: python -m scripts.survey_to_report

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
