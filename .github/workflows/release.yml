name: Release

# Run it on the commit to release. The version is the one in mutant_killer/__init__.py.
on: workflow_dispatch

permissions: {}

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write # To push the tags.
      packages: write # To push the image.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: sudo ./scripts/check-image
      - name: Publish the image that was checked
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          sudo buildah login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<<"$GH_TOKEN"
          sudo buildah push --digestfile "$RUNNER_TEMP/digest" localhost/mutant-killer "docker://$image:$GITHUB_SHA"
          sudo buildah logout ghcr.io
          gh auth setup-git
          ./scripts/tag-release "$image@$(sudo cat "$RUNNER_TEMP/digest")"
