#!/bin/bash
# Runs one shard of a study, with its own model server. Outside a job array, it runs the warm-up.
#
#   job=(slurm-study.sh study.yaml runs/study 8 llama-server --jinja -m model.gguf)
#   warm_up=$(sbatch --parsable "${job[@]}")
#   sbatch --dependency="afterok:$warm_up" --array=1-8 "${job[@]}"
#   sbatch --array=3 "${job[@]}"    # resumes shard 3 of 8 alone
#
# The server command must accept --host and --port, as llama-server and `vllm serve` do. Each
# openai: model of the study that has no baseUrl uses it. Pass resources, such as --gres, to sbatch.
#SBATCH --job-name=simlm
#SBATCH --time=12:00:00
set -euo pipefail

if (($# < 4)); then
  echo "usage: sbatch [--array=SHARDS] slurm-study.sh STUDY_FILE OUTPUT_DIRECTORY SHARD_COUNT SERVER_COMMAND..." >&2
  exit 2
fi
study_file=$1 output_directory=$2 shard_count=$3
shift 3

# SLURM_ARRAY_TASK_COUNT is the size of this submission, so it cannot be the shard count.
phase=--warm-up-only
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then phase="--shard=$SLURM_ARRAY_TASK_ID/$shard_count"; fi

# Jobs can share a node, so the operating system selects the port.
port=$(node -e 'const server = require("net").createServer().listen(0, "127.0.0.1", () => {
  console.log(String(server.address().port));
  server.close();
})')
"$@" --host 127.0.0.1 --port "$port" &
server_pid=$!
trap 'kill "$server_pid" 2>/dev/null || true' EXIT
# On scancel or a time limit, wait for simlm to store its replies. If this shell exited first, Slurm
# could lose track of simlm, which would keep the shard's lock.
trap : TERM
until curl --silent --fail --noproxy 127.0.0.1 --output /dev/null "http://127.0.0.1:$port/health"; do
  if ! kill -0 "$server_pid" 2>/dev/null; then
    echo "The server command $1 exited before it was ready." >&2
    exit 1
  fi
  sleep 1
done

# Not npx: in a checkout it rebuilds the package, while other shards are loading it.
PATH="$PWD/node_modules/.bin:$PATH" OPENAI_BASE_URL="http://127.0.0.1:$port/v1" \
  simlm run --config "$study_file" --out "$output_directory" "$phase"
