# shellcheck shell=bash
# Completion for kings in bash. `kings completion bash` makes it from the program's option tables.

# Sets the caller's `options`, `words` and `files` for a command, or for an option that takes a value.
_kings_look_up() {
    case $1 in
    # @TABLE@
    *) return 1 ;;
    esac
}

_kings() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local options='' words='' files=''
    # bash makes three words of --option=value.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        _kings_look_up help
        options='--help --version'
    elif [[ $previous != --* ]] || ! _kings_look_up "$previous"; then
        _kings_look_up "${COMP_WORDS[1]}"
    fi
    if [[ $current == -* ]]; then
        words=$options
    elif [[ $files ]]; then
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _kings kings
