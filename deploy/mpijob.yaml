# Tests the nodes that its workers land on, with Kubeflow's MPI operator. See docs/acceptance.md.
# Set the image, the number of workers and their GPUs, and the claim that keeps the runs.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: accept
spec:
  slotsPerWorker: 8
  launcherCreationPolicy: WaitForWorkersReady
  runPolicy:
    # Exit 1 is a verdict, and no reason to run again.
    backoffLimit: 0
    # Keeps the workers, so that kubectl still tells which node each was on.
    cleanPodPolicy: None
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      restartPolicy: Never
      template:
        spec:
          containers:
            - name: launcher
              image: ringside
              command: [ringside, accept]
              workingDir: /results
              volumeMounts:
                - {name: results, mountPath: /results}
          volumes:
            - name: results
              persistentVolumeClaim: {claimName: ringside-results}
    Worker:
      replicas: 4
      template:
        spec:
          containers:
            - name: worker
              image: ringside
              command: [/usr/sbin/sshd, -De]
              readinessProbe:
                tcpSocket: {port: 22}
              resources:
                limits: {nvidia.com/gpu: 8}
              volumeMounts:
                - {name: shared-memory, mountPath: /dev/shm}
          volumes:
            - name: shared-memory
              emptyDir: {medium: Memory}
