# Fails a pull request unless it is shown to slow the app's page by no more than 5%.
#
# To use it, copy it to .github/workflows/, set the repository variable PLANLAB_GIT to planlab's Git
# URL, and adapt --build and --dist. The page must call performance.mark(":start") before the work to
# be timed and performance.mark(":done") after it, on the base branch too.
name: planlab

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      # HEAD is the pull request merged into its base branch, and HEAD^1 is that branch without it.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-node@v7
        with:
          node-version: 26

      # planlab needs Rust 1.100 or later, which the runner's image may not have.
      - name: Install planlab
        env:
          PLANLAB_GIT: ${{ vars.PLANLAB_GIT }}
        run: |
          rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown --no-self-update
          cargo +stable install --locked --git "${PLANLAB_GIT:?set this repository variable}" planlab

      # The image's Chromium cannot start its sandbox on Ubuntu 24.04. Its Google Chrome can, and the
      # driver in $CHROMEWEBDRIVER is of the same version.
      - name: Compare the pull request with its base
        id: compare
        run: |
          status=0
          planlab compare 'git:HEAD^1' git:HEAD \
            --build 'npm ci && npm run build' --dist dist \
            --chrome google-chrome --chromedriver "$CHROMEWEBDRIVER/chromedriver" \
            --throttle 1 --budget 300 --fail-above 5 --out "$RUNNER_TEMP/planlab-report" || status=$?

          report=$RUNNER_TEMP/planlab-report/report.md
          if [ -f "$report" ]; then cat "$report" >>"$GITHUB_STEP_SUMMARY"; fi

          case $status in
            0) ;;
            1) echo "::error::The page is surely slower than --fail-above allows." ;;
            2) echo "::error::Nothing was measured. The log names the cause." ;;
            3) echo "::error::A measurement failed. The summary names the cause." ;;
            4) echo "::error::The result is undecided. Raise --budget or --fail-above." ;;
          esac
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: planlab-report
          path: ${{ runner.temp }}/planlab-report
          if-no-files-found: ignore
