#!/bin/sh
# Tests the job's hosts, and ends in those to exclude. See docs/acceptance.md.
#
#   sbatch --nodelist='gpu[001-064]' --nodes=64 deploy/accept.sbatch java -jar runner.jar accept
#
#SBATCH --job-name=accept
#SBATCH --output=accept-%j.log
#SBATCH --exclusive
#SBATCH --gpus-per-node=8
#SBATCH --time=60
# A host that dies must not end the job.
#SBATCH --no-kill
# Two minutes before the time limit, the run stops and writes its reports.
#SBATCH --signal=B:TERM@120

# Load Open MPI here, as in: module load openmpi
exec "$@" --out "runs/accept/$SLURM_JOB_ID"
