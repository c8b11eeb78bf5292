#compdef kings
# Completion for kings in zsh. `kings completion zsh` makes it from the program's option tables.

_kings_words_or_files() {
    _alternative "words:word:($*)" 'files:file:_files'
}

_kings() {
    local -a commands=(
        # @COMMANDS@
    )
    if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
        _describe command commands || compadd -- --help --version
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
    # @ARGUMENTS@
    esac
}

# Loaded from $fpath, or else sourced.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _kings "$@"
else
    compdef _kings kings
fi
