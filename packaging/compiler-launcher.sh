#!/bin/sh
# compiler-launcher.sh WARPC COMPILER... FLAGS...
# Runs the command as it is, unless warpc_add_kernels() has marked it with -DWARPC_CC_OPTION_N=OPTION.
# Then `WARPC cc` takes the compiler's place, and each option its macro's.
warpc=$1
shift
case " $*" in
*" -DWARPC_CC_OPTION_0="*) ;;
*) exec "$@" ;;
esac

while [ "${1#[-@]}" = "$1" ]; do
    shift
done
for word; do
    shift
    case $word in
    -DWARPC_CC_OPTION_*) word=${word#*=} ;;
    esac
    set -- "$@" "$word"
done
exec "$warpc" cc "$@"
