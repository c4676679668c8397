# Holds each new Claude Code release against the one before it, and opens an issue if it does not pass.
# Put this in .github/workflows/ of your fork of ccassay. Forks start with both Actions and Issues turned off.
name: Watch Claude Code releases
on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:
permissions:
  contents: read
  issues: write
concurrency: watch-releases
defaults:
  run:
    # Without this, a command that fails inside a pipe goes unnoticed.
    shell: bash
env:
  # Add your own --rules here, and --skip for a fault that you have accepted.
  CHECKS: --rules gateway
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install ccassay and its sandbox
        run: |
          go install ./cmd/ccassay
          sudo apt-get update -q
          sudo apt-get install -y -q bubblewrap
          # AppArmor forbids the user namespaces that bubblewrap needs. This machine is thrown away after the job.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Recall the last release that was checked
        uses: actions/cache/restore@v5
        with:
          path: last-checked
          key: last-checked-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: last-checked-
      - name: Check each release since then against the one before
        id: check
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          read -ra checks <<<"$CHECKS"
          since=$(cat last-checked 2>/dev/null || echo previous)
          # Ten releases fit the job's time and its summary. The next run takes the rest.
          versions=$(ccassay versions "$since..latest" --format json | jq -er '.published[:11][]')
          before="" failed=0
          for release in $versions; do
            if [ -n "$before" ]; then
              status=0
              ccassay check "$release" --baseline "$before" --probe "${checks[@]}" --format markdown >whole.md || status=$?
              case $status in
                0) title="" ;;
                3) title="Claude Code $release is worse than $before" ;;
                4) title="Could not tell whether Claude Code $release is worse than $before" ;;
                *) exit "$status" ;;
              esac
              echo >>whole.md
              # A release that sends nothing has no request to compare, and must not hold up the later ones.
              ccassay diff "$before" "$release" --probe --format markdown >>whole.md ||
                ccassay diff "$before" "$release" --format markdown >>whole.md
              # The body of an issue has at most 65,536 characters.
              if [ "$(wc -c <whole.md)" -le 60000 ]; then
                cp whole.md post.md
              else
                printf 'The end is cut off. For all of it, run: ccassay diff %s %s --probe\n\n' "$before" "$release" >post.md
                head -c 60000 whole.md | sed '$d' >>post.md
              fi
              cat post.md >>"$GITHUB_STEP_SUMMARY"
              if [ -n "$title" ]; then
                echo "::error::$title"
                gh issue create --title "$title" --body-file post.md
                failed=1
              fi
            fi
            before=$release
            echo "$release" >last-checked
          done
          exit "$failed"
      - name: Remember it, so that each release is reported once
        if: ${{ !cancelled() && hashFiles('last-checked') != '' }}
        uses: actions/cache/save@v5
        with:
          path: last-checked
          key: last-checked-${{ github.run_id }}-${{ github.run_attempt }}
