# Checks each new Claude Code release against the one before it.
# Put this in .github/workflows/ of your fork of ccassay.
name: Watch Claude Code releases
on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Install ccassay and its sandbox
        run: |
          go install ./cmd/ccassay
          sudo apt-get update -q
          sudo apt-get install -y -q bubblewrap
          # Ubuntu forbids the user namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Recall the last release that was checked
        uses: actions/cache/restore@v4
        with:
          path: last-checked
          key: last-checked-${{ github.run_id }}
          restore-keys: last-checked-
      - name: Check each release since then against the one before
        run: |
          versions=$(ccassay versions "$(cat last-checked 2>/dev/null || echo previous)..latest" --format json | jq -r '.published[]')
          before="" regressed=0
          for release in $versions; do
            if [ -n "$before" ]; then
              status=0
              ccassay check "$release" --baseline "$before" --probe --format markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
              case $status in
                0) ;;
                3) echo "::error title=Regression::$release is worse than $before; see the summary"; regressed=1 ;;
                4) echo "::warning title=Inconclusive::some checks could not be decided for $release; see the summary" ;;
                *) exit "$status" ;;
              esac
            fi
            before=$release
            echo "$release" >last-checked
          done
          exit "$regressed"
      - name: Remember it, so that a regression is reported once
        if: ${{ !cancelled() && hashFiles('last-checked') != '' }}
        uses: actions/cache/save@v4
        with:
          path: last-checked
          key: last-checked-${{ github.run_id }}
