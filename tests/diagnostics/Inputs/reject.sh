#!/usr/bin/env bash
# reject.sh TEST NAME.c [FLAG...]: the messages must not depend on optimisation or on the target.
set -euo pipefail
test=$1 source=$2
shift 2
prefix=$(basename "$source" .c)

for flags in "-O0 --targets=cpu" "-O2 -g --targets=sm_75"; do
    status=0
    # shellcheck disable=SC2086 # several flags
    warpc cc $flags "$@" -c "$source" -o "$prefix.o" 2>"$prefix.txt" || status=$?
    FileCheck "$test" --check-prefix="${prefix^^}" --input-file="$prefix.txt" \
        --implicit-check-not="LLVM ERROR" --implicit-check-not="internal"
    if ((status != 1)) || [[ -e $prefix.o ]]; then
        echo "with $flags: exit status $status, where 1 and no object were expected" >&2
        exit 1
    fi
done
