#!/bin/sh
# Links one maths library: link.sh LLVM_BIN LIBCLC NAME OUTPUT LAYER...
# A layer's functions replace those of earlier layers, and libclc supplies what is then undefined.
set -eu
llvm=$1 libclc=$2 name=$3 output=$4 first=$5
shift 5

for layer; do
    shift
    set -- "$@" "--override=$layer"
done
"$llvm/llvm-link" "$first" "$@" -o "$name.layers.bc"
"$llvm/llvm-link" --suppress-warnings --only-needed --internalize "$name.layers.bc" "$libclc" \
    -S -o "$name.linked.ll"

# libclc's maths is the same IR for every target but for an address space, some attributes and
# OpenCL's leave to divide roughly. Without them, what one device measures holds for the others.
sed -E -e 's/ addrspace\(4\)//g' -e 's/, !fpmath ![0-9]+//' -e '/^![a-z]/d' \
    -e 's/ (arcp|contract|afn)\b//g' \
    -e '/^attributes/s/ "[^"]*"(="[^"]*")?//g' -e '/^attributes/s/\{/{ nounwind/' \
    "$name.linked.ll" >"$name.neutral.ll"
if [ "$name" = portable ]; then
    sed -i -e '/^declare .*@llvm\.fmuladd\./d' -e 's/@llvm\.fmuladd\./@llvm.fma./' "$name.neutral.ll"
fi

"$llvm/opt" -O2 -vectorize-slp=false -vectorize-loops=false -S "$name.neutral.ll" -o "$name.ll"
sed -E -i -e '/^define internal/!s/^define (dso_local )?/define internal /' \
    -e '/@warpc\.maths\./s/^define internal/define linkonce_odr/' "$name.ll"
"$llvm/llvm-as" "$name.ll" -o "$output"
