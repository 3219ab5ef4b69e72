#!/bin/sh
# Self-play as a job array:
#
#     sbatch selfplay.sbatch WEIGHTS FOLDER GAMES [selfplay options...]
#
# A task that is requeued or submitted again checks its finished shards and goes on from there.
# For another number of tasks, change both --array and PARTS. The total is given explicitly since
# SLURM_ARRAY_TASK_COUNT shrinks when only the failed tasks are submitted again.
#
#SBATCH --job-name=selfplay
#SBATCH --array=0-99
#SBATCH --cpus-per-task=4
#SBATCH --mem=1G
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --signal=B:TERM@120
#SBATCH --output=selfplay-%A_%a.log
#SBATCH --open-mode=append
set -eu

if [ $# -lt 3 ]; then
    echo "usage: sbatch selfplay.sbatch WEIGHTS FOLDER GAMES [selfplay options...]" >&2
    exit 2
fi
weights=$1 folder=$2 games=$3
shift 3

export OPENBLAS_NUM_THREADS=1
# exec, so that the warning signal reaches the program and not only this shell.
exec "${FLIPFORGE:-flipforge}" selfplay --weights "$weights" --out "$folder" --games "$games" \
    --part "$SLURM_ARRAY_TASK_ID/${PARTS:-100}" --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
