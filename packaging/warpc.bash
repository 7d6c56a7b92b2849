# Bash completion for warpc. Commands and options come from its --help, and targets from its
# compiler. Where nothing matches, bash completes file names.
# shellcheck shell=bash

_warpc_targets() {
    local program
    program=$(readlink -f "$(type -P "$1")")
    "${program%/*}/../lib/warpc/warpc-compiler" targets 2>/dev/null
    echo native
}

_warpc() {
    local warpc=${1/#\~/$HOME} word=$2 option=$3 words='' head='' i
    # Bash splits --option=value into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} != -- ]] || return 0
    done

    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        words="$("$warpc" --help | sed -n '/^Commands:/,$s/^  \([a-z]\+\) .*/\1/p') --help --version"
    else
        case $option in
        -t | --targets)
            words=$(_warpc_targets "$warpc")
            head=${word%"${word##*,}"}
            ;;
        --on)
            words="cpu amd"
            [[ ${COMP_WORDS[1]} == exec ]] || words+=" nvidia"
            ;;
        --math) words="default fast portable" ;;
        --emit) words="ir ptx amdgcn" ;;
        *)
            [[ $word == -* ]] || return 0
            words=$("$warpc" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${word#"$head"}" | sort -u)
}

complete -o default -F _warpc warpc
