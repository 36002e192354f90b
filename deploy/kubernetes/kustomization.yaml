apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - drift-cronjob.yaml
images:
  - name: realmsync
    newName: registry.example.test/realmsync # replace: an image that you built from realmsync's Dockerfile
    newTag: replace-me
