#!/bin/sh
# Plays a tournament as a Slurm job array, and merges the shards once all have ended.
#
#   examples/slurm.sh SHARDS NAME SEED BOT... [OPTION...]
#
# Run it in a folder that every node sees, with `kings` on their PATH. SBATCH_PARTITION and the like
# are passed on. If a shard is killed, run the same line again: finished shards end at once, and the
# others resume.
set -eu

[ $# -ge 4 ] || { echo "usage: $0 SHARDS NAME SEED BOT... [OPTION...]" >&2; exit 2; }
shards=$1 name=$2 seed=$3
shift 3

# SQLite cannot share a database between nodes, so wait for any jobs that have these files open.
queued=$(squeue --noheader --user="$(id -u)" --name="$name,$name-merge" --format=%F)
earlier=$(echo "$queued" | sort -u | paste -s -d : -)

array=$(sbatch --parsable --array="1-$shards" --job-name="$name" --output="$name-%a.log" \
    ${earlier:+"--dependency=afterany:$earlier"} \
    --open-mode=append /dev/stdin "$shards" "$name" "$seed" "$@" <<'JOB'
#!/bin/sh
shards=$1 name=$2 seed=$3
shift 3
exec kings run --shard "$SLURM_ARRAY_TASK_ID/$shards" --name "$name" --seed "$seed" \
    --db "$name-$SLURM_ARRAY_TASK_ID.db" "$@"
JOB
)

# afterany, not afterok: the merge also says what a failed shard left unplayed.
sbatch --parsable --dependency="afterany:${array%%;*}" --job-name="$name-merge" \
    --output="$name-merge.log" /dev/stdin "$name" <<'JOB'
#!/bin/sh
kings merge "$1.db" "$1"-[0-9]*.db && kings standings --db "$1.db"
JOB
