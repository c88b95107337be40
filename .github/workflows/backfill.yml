name: Mutation backfill (reusable)

on:
  workflow_call:
    inputs:
      threshold:
        description: The score to reach. Like each setting, it beats .mutant-killer.yml.
        type: string
      project:
        description: Work only in these folders.
        type: string
      include:
        description: Mutate only the source that matches these patterns.
        type: string
      time-limit:
        description: The time that each job may take, such as 20m.
        type: string
      max-shards:
        description: Spread a large run over at most this many runners. Unset, one does it all.
        type: string
      max-mutants:
        description: Ask for tests for at most this many mutants.
        type: string
      dry-run:
        description: With true, show and save the tests, but push nothing.
        type: string
      runs-on:
        description: A runner's label, or a JSON list of labels.
        type: string
        default: ubuntu-latest
      toolchain:
        description: Build with the tools of our `image`, or of the `runner`. Unset, the image, unless a version is given.
        type: string
      java-version:
        description: A JDK to install on the runner.
        type: string
      node-version:
        description: A Node.js to install on the runner.
        type: string
      dotnet-version:
        description: A .NET SDK to install on the runner.
        type: string
      python-version:
        description: A Python to install on the runner.
        type: string
      setup:
        description: A bash command to run on the runner before anything is built.
        type: string
      artifact:
        description: The start of the artifacts' names. Give each call in one workflow its own.
        type: string
        default: mutation-backfill
      app-client-id:
        description: A GitHub App that opens the pull requests, so that their checks start.
        type: string
    secrets:
      registry-username:
        description: Builds get it as REGISTRY_USERNAME.
      registry-password:
        description: Builds get it as REGISTRY_PASSWORD and NODE_AUTH_TOKEN.
      anthropic-api-key:
        description: The key for Claude.
        required: true
      app-private-key:
        description: The key of the App named by `app-client-id`.
    outputs:
      pull-requests:
        description: The URLs of those opened, as a JSON list.
        value: ${{ jobs.publish.outputs.pull-requests }}

# A caller's own group must have another name, or the two would wait for each other.
concurrency:
  group: mutant-killer-${{ inputs.artifact }}-${{ github.ref }}

permissions: {}

jobs:
  plan:
    if: inputs.max-shards
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    permissions:
      contents: read
    outputs:
      shards: ${{ fromJSON(steps.run.outputs.json).shard-count > 1 && fromJSON(steps.run.outputs.json).shards || '' }}
    steps:
      - &check-out
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # At this workflow's own commit, and where no build takes it for part of the project.
      - &fetch-ourselves
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .git/mutant-killer
          persist-credentials: false
      - id: run
        uses: ./.git/mutant-killer/.github/actions/job
        with:
          workflow: ${{ toJSON(inputs) }}
          mode: plan
          plan-for: backfill

  shard:
    needs: plan
    if: needs.plan.outputs.shards
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(inputs.max-shards && needs.plan.outputs.shards || '[""]') }}
    steps:
      - *check-out
      - *fetch-ourselves
      - uses: ./.git/mutant-killer/.github/actions/job
        with:
          workflow: ${{ toJSON(inputs) }}
          mode: backfill
          shard: ${{ matrix.shard }}
          upload: shard-${{ matrix.shard }}
        env: &registry
          REGISTRY_USERNAME: ${{ secrets.registry-username }}
          REGISTRY_PASSWORD: ${{ secrets.registry-password }}
          NODE_AUTH_TOKEN: ${{ secrets.registry-password }}

  # Runs the project's code and the new tests, so it can write nothing.
  write:
    needs: [plan, shard]
    if: ${{ !cancelled() && !contains(needs.*.result, 'failure') }}
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    permissions:
      contents: read
      pull-requests: read # To pass over what is proposed or declined already.
    outputs:
      # Not the whole JSON: GitHub drops an output that holds a line of a secret, such as `{`.
      proven-tests: ${{ fromJSON(steps.run.outputs.json || '{}').proven-tests }}
    steps:
      - *check-out
      - *fetch-ourselves
      - id: run
        uses: ./.git/mutant-killer/.github/actions/job
        with:
          workflow: ${{ toJSON(inputs) }}
          mode: backfill
          dry-run: "true"
          download: ${{ inputs.max-shards && needs.plan.outputs.shards && 'shard-*' || '' }}
          upload: tests
          anthropic-api-key: ${{ secrets.anthropic-api-key }}
        env: *registry

  # Can write, so it runs none of the project's code and restores no cache.
  # Tests that were proven before an error are published too.
  publish:
    needs: write
    if: ${{ !cancelled() && needs.write.outputs.proven-tests }}
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    permissions:
      contents: write # To push our branches.
      pull-requests: write # To open them.
    outputs:
      pull-requests: ${{ fromJSON(steps.run.outputs.json || '{}').pull-requests }}
    steps:
      - *check-out
      - *fetch-ourselves
      - id: app
        if: inputs.app-client-id
        uses: actions/create-github-app-token@1b10c78c7865c340bc4f6099eb2f838309f1e8c3 # v3.1.1
        with:
          client-id: ${{ inputs.app-client-id }}
          private-key: ${{ secrets.app-private-key }}
          permission-contents: write
          permission-pull-requests: write
      - id: run
        uses: ./.git/mutant-killer/.github/actions/job
        with:
          workflow: ${{ toJSON(inputs) }}
          mode: publish
          dry-run: ${{ inputs.dry-run }}
          download: tests
          upload: published
          github-token: ${{ steps.app.outputs.token || github.token }}
