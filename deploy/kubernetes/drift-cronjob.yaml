# Compares the live realm with git every night. The Job fails when they differ, and its log says how.
# It needs two Secrets:
#   realmsync-git       GIT_URL (https), GIT_USER and GIT_TOKEN, for reading the repository
#   realmsync-keycloak  KEYCLOAK_URL, KEYCLOAK_CLIENT_ID and KEYCLOAK_CLIENT_SECRET, of a view-only client
apiVersion: batch/v1
kind: CronJob
metadata:
  name: realmsync-drift
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 7
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 900
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          initContainers:
            # The whole history, because only that tells pending from drift.
            - name: clone
              image: realmsync
              command:
                - sh
                - -c
                - |
                  helper='!f() { echo "username=$GIT_USER"; echo "password=$GIT_TOKEN"; }; f'
                  git -c credential.helper="$helper" clone --quiet --single-branch -- "$GIT_URL" repository
              workingDir: /work
              envFrom:
                - secretRef:
                    name: realmsync-git
              securityContext: &confined
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: work
                  mountPath: /work
          containers:
            - name: drift
              image: realmsync
              args: [drift, --all-envs]
              workingDir: /work/repository
              envFrom:
                - secretRef:
                    name: realmsync-keycloak
              resources:
                requests: {cpu: 100m, memory: 64Mi}
                limits: {memory: 512Mi}
              securityContext: *confined
              volumeMounts:
                - name: work
                  mountPath: /work
          volumes:
            - name: work
              emptyDir: {}
