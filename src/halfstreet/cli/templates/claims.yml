name: Claims
on: [push, pull_request]
permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      # Where pip finds halfstreet: a git+https URL, or a wheel that is committed here.
      HALFSTREET: ${{ vars.HALFSTREET }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "${HALFSTREET:?set this repository variable to the git URL of halfstreet}"
      - run: halfstreet verify claims.toml --junit claims.xml
