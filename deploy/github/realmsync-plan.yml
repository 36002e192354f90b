# Copy to .github/workflows/ (or .gitea/workflows/, .forgejo/workflows/).
# Replace OWNER/realmsync@REF with your copy of realmsync's repository, at a commit.
name: realmsync plan
on: pull_request # never pull_request_target, which hands secrets to forks

permissions:
  contents: read
  pull-requests: write

# An older run must not finish last and leave its plan in the comment.
concurrency:
  group: realmsync-plan-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/realmsync@REF
        with:
          args: plan --comment --all-envs
        env: # leave these out for a plan without the live realm
          KEYCLOAK_URL: ${{ secrets.KEYCLOAK_URL }}
          KEYCLOAK_CLIENT_ID: ${{ secrets.KEYCLOAK_CLIENT_ID }}
          KEYCLOAK_CLIENT_SECRET: ${{ secrets.KEYCLOAK_CLIENT_SECRET }}
