# Plays each change against the commit that it builds on, and fails if the bot has got worse.
name: Kings gate

env:
  # FILL THIS IN: the git URL of Kings Arena, from which this job builds `kings`.
  KINGS_SOURCE: ""
  # A branch or a tag there. Leave it empty for the default branch.
  KINGS_REF: ""

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - name: Build kings
        run: |
          if [ -z "$KINGS_SOURCE" ]; then
            echo "::error::Set KINGS_SOURCE, at the top of .github/workflows/kings.yml, to the git URL of Kings Arena."
            exit 1
          fi
          git clone --depth 1 ${KINGS_REF:+--branch "$KINGS_REF"} -- "$KINGS_SOURCE" "$RUNNER_TEMP/kings"
          cd "$RUNNER_TEMP/kings"
          scripts/packages install build
          make -j"$(nproc)" build/kings
          echo "$PWD/build" >>"$GITHUB_PATH"

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the gate needs the base commit too

      # If your bot needs a compiler or packages, install them here.

      - name: Gate
        env:
          # A pull request's base, or the commit before a push. A first push has none.
          GATE_BASE: ${{ github.event.pull_request.base.sha || (github.event.created && github.sha) || github.event.before }}
        run: exec ./gate.sh --max-time 1200

      - name: Keep the reports, the games and the logs
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: kings-gate
          if-no-files-found: ignore
          path: |
            gate.xml
            gate.md
            arena.db*
