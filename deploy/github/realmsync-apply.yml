# For teams whose pull requests change declarations only: after each merge, this proposes the realm file.
# Copy to .github/workflows/. Replace OWNER/realmsync@REF with your copy of realmsync's repository, at a commit.
name: realmsync apply
on:
  push:
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency: realmsync-apply

jobs:
  apply:
    runs-on: ubuntu-latest
    env:
      # A pull request that is opened with the workflow's own token gets no plan until someone starts it.
      # With a token of its own in REALMSYNC_TOKEN, it does.
      TOKEN: ${{ secrets.REALMSYNC_TOKEN || github.token }}
      GIT_AUTHOR_NAME: realmsync
      GIT_AUTHOR_EMAIL: realmsync@example.test
      GIT_COMMITTER_NAME: realmsync
      GIT_COMMITTER_EMAIL: realmsync@example.test
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          token: ${{ env.TOKEN }}
      - uses: OWNER/realmsync@REF
        with:
          args: apply --pr --all-envs
          token: ${{ env.TOKEN }}
