name: Mutation backfill on demand
on:
  workflow_dispatch:
    inputs:
      include:
        description: The source to work on, such as src/billing/**
      max-mutants:
        description: The most mutants to write tests for
permissions: {}
jobs:
  mutants:
    uses: OWNER/mutant-killer/.github/workflows/backfill.yml@v1
    permissions: # Only a job that runs none of your code gets to write.
      contents: write
      pull-requests: write
    with:
      include: ${{ inputs.include }}
      max-mutants: ${{ inputs.max-mutants }}
    secrets:
      anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
