# Compares a pull request's build with its base, on four machines.
# Set the repository variable PLANLAB_GIT to planlab's Git URL, and adapt --build and --dist.
name: planlab

on: pull_request

permissions:
  contents: read

env:
  PLANLAB_GIT: ${{ vars.PLANLAB_GIT }}

jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: cargo install --locked --git "$PLANLAB_GIT" --root tools planlab
      - uses: actions/upload-artifact@v4
        with:
          name: planlab
          path: tools/bin/planlab

  measure:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: planlab
          path: ${{ runner.temp }}
      - name: Measure this shard's rows
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x "$RUNNER_TEMP/planlab"
          "$RUNNER_TEMP/planlab" compare "git:$BASE" git:HEAD \
            --build 'npm ci && npm run build' --dist dist \
            --workload 'rere/*' --budget 120 --shard "$SHARD" --out shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard/run.json

  report:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - name: Merge the shards and apply the gate
        run: |
          chmod +x planlab/planlab
          planlab/planlab report shard-*/run.json --fail-above 3
      - if: ${{ !cancelled() }}
        run: cat planlab-report/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: planlab-report
          path: planlab-report
