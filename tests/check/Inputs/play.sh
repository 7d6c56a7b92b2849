#!/usr/bin/env bash
# play.sh SOURCE PROGRAM [FLAG...]: builds a file of scenes with --check, and plays each. One that
# has lines starting with its name must stop with status 1 and say what they expect. Any other must
# succeed in silence.
set -euo pipefail

source=$1 program=$2
warpc cc --check --targets=cpu -Wall -Wextra -Werror "${@:3}" "$source" -o "$program" -lm
scenes=$("$program")
for scene in $scenes; do
    echo "$scene"
    status=0
    "$program" "$scene" >"$program.said" 2>&1 || status=$?
    cat "$program.said"
    if grep -q "// $scene:" "$source"; then
        ((status == 1))
        FileCheck "$source" --check-prefix="$scene" <"$program.said"
    else
        ((status == 0))
        test ! -s "$program.said"
    fi
done
