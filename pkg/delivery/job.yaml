# Delivers the realm with keycloak-config-cli, once for each change of the checksum that realmsync keeps below.
# Add no ttlSecondsAfterFinished: Flux would create the Job again and again, and each run undoes live edits.
apiVersion: batch/v1
kind: Job
metadata:
  name: @NAME@@NAMESPACE@
  annotations:
    # A Job's pod template cannot be changed. This has Flux replace the Job.
    kustomize.toolkit.fluxcd.io/force: enabled
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: config-cli
          image: quay.io/adorsys/keycloak-config-cli:6.5.0-26.5.4
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          envFrom:
            # A key for each placeholder in the realm file.
            - secretRef:
                name: @SECRET@
            # KEYCLOAK_URL, KEYCLOAK_CLIENTID and KEYCLOAK_CLIENTSECRET, of a client in the master realm.
            - secretRef:
                name: @NAME@
          env:
            - name: KEYCLOAK_GRANTTYPE
              value: client_credentials
            - name: KEYCLOAK_LOGINREALM
              value: master
            - name: KEYCLOAK_AVAILABILITYCHECK_ENABLED
              value: "true"
            - name: IMPORT_FILES_LOCATIONS
              value: /config/@FILE@
            - name: IMPORT_CACHE_ENABLED
              value: "false"
            - name: IMPORT_VARSUBSTITUTION_ENABLED
              value: "true"
            # Deleting a role opens the scopes that it gates to everyone.
            - name: IMPORT_MANAGED_ROLE
              value: no-delete
            # Otherwise a file with clientScopeMappings costs the account console its built-in roles.
            - name: IMPORT_MANAGED_CLIENTSCOPEMAPPING
              value: no-delete
            # Groups and organizations made in the console hold people, and are data.
            - name: IMPORT_MANAGED_GROUP
              value: no-delete
            - name: IMPORT_MANAGED_SUBGROUP
              value: no-delete
            - name: IMPORT_MANAGED_ORGANIZATION
              value: no-delete
          volumeMounts:
            - name: realm
              mountPath: /config
              readOnly: true
      volumes:
        - name: realm
          @VOLUME@
            items:
              - key: @KEY@
                path: @FILE@
