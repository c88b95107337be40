name: Nightly mutation backfill
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions: {}
jobs:
  mutants:
    uses: OWNER/mutant-killer/.github/workflows/backfill.yml@v1
    permissions: # Only a job that runs none of your code gets to write.
      contents: write
      pull-requests: write
    secrets:
      anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
