#!/bin/bash
# A Slurm Prolog that soaks a job's GPUs for 10 seconds. If that fails, the node is drained with
# the cause as its reason, and the job does not start.

export PATH=/usr/local/bin:/usr/bin:/bin XDG_CACHE_HOME=/var/cache
baseline=/etc/slurm/clproof-baseline.json
metrics=/var/lib/prometheus/node-exporter/clproof.prom

[[ -n $SLURM_JOB_GPUS ]] || exit 0
# Slurm sets CUDA_VISIBLE_DEVICES here, so the GPUs of other jobs are left alone.
IFS=, read -ra gpus <<<"$SLURM_JOB_GPUS"

verdict=$(clproof soak --duration 10 --timeout 30 --quiet --device gpu \
  --expect-devices "${#gpus[@]}" --baseline "$baseline" --prometheus "$metrics" 2>&1) && exit 0

reason=$(sed -nE '/^(Failed|clproof): /,$p' <<<"$verdict" | tr -s ' \n' ' ')
scontrol update NodeName="$SLURMD_NODENAME" State=DRAIN Reason="${reason:-clproof gave no answer}"
exit 1
