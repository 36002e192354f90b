# Copy into your repository, and name it under `include:` in .gitlab-ci.yml. It reads these CI/CD variables:
#   REALMSYNC_IMAGE  an image that you built from realmsync's Dockerfile
#   GITLAB_TOKEN     masked; a project access token with the api scope and the Developer role
#   KEYCLOAK_URL, KEYCLOAK_CLIENT_ID, KEYCLOAK_CLIENT_SECRET (masked)
.realmsync:
  image:
    name: $REALMSYNC_IMAGE
    entrypoint: [""]
  variables:
    GIT_DEPTH: "0" # a plan needs the merge base, and only the file's history tells pending from drift
    REALMSYNC_SUMMARY: realmsync-summary.md
  artifacts:
    when: always
    expose_as: realmsync summary
    paths: [realmsync-summary.md]

realmsync-plan:
  extends: .realmsync
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - git fetch --quiet --no-tags origin '+refs/heads/*:refs/remotes/origin/*'
    - realmsync plan --comment --all-envs

realmsync-drift:
  extends: .realmsync
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - realmsync drift --comment --all-envs

# For teams whose merge requests change declarations only: after each merge, this proposes the realm file.
realmsync-apply:
  extends: .realmsync
  resource_group: realmsync-apply
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  artifacts: null
  variables:
    GIT_AUTHOR_NAME: realmsync
    GIT_AUTHOR_EMAIL: realmsync@example.test
    GIT_COMMITTER_NAME: realmsync
    GIT_COMMITTER_EMAIL: realmsync@example.test
  script:
    # The job's own token may not push. The helper reads GITLAB_TOKEN when git asks, so it is on no command line.
    # The user name keeps the runner from rewriting the address to one with the job's token.
    - git remote set-url origin "$CI_SERVER_PROTOCOL://realmsync@${CI_PROJECT_URL#*://}.git"
    - git config --replace-all credential.helper ""
    - git config --add credential.helper '!f() { echo "password=$GITLAB_TOKEN"; }; f'
    - realmsync apply --pr --all-envs
