name: Mutation gate
on: [pull_request, merge_group]
permissions: {}
jobs:
  mutants:
    uses: OWNER/mutant-killer/.github/workflows/gate.yml@v1
    permissions:
      contents: read
      pull-requests: write # Only for the comment.
