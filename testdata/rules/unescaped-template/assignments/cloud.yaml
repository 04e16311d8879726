#cloud-config
runcmd:
  - ID=$(hostname)
  - echo ${ID} # want "sets ID"
