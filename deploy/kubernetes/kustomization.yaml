apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [config.yaml, worker.yaml, poller.yaml]
images:
  # Change newName to the registry that you pushed the image to.
  - name: newsvane
    newName: newsvane
    newTag: 0.1.0
