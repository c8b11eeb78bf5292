#!/bin/sh
# Plays the bot at HEAD against the bot on main, and fails if it has got worse.
#
#   ./gate.sh [OPTION...]        options go on to `kings gate`; paths start from this folder
#   GATE_BASE=HEAD~1 ./gate.sh   compares with another commit
#
# Exits with 0 for a pass, 1 for a fail, 2 for bad input, 3 if undecided, 4 if a bot does not run.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")"

name=mybot

case ${1:-} in -h | --help) sed -n '2,7s/^# \{0,1\}//p' "$(basename -- "$0")" && exit ;; esac

say() { printf 'gate.sh: %s\n' "$*" >&2; }
refuse() { say "$@"; exit 2; }
commit_of() { git rev-parse --quiet --verify --short=12 "$1^{commit}"; }

find_base() {
    if [ -n "${GATE_BASE:-}" ]; then
        commit_of "$GATE_BASE"
    else
        commit_of main || commit_of origin/main
    fi
}

explain_missing_base() {
    say "cannot find ${GATE_BASE:-main or origin/main} to compare with."
    if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
        say "This is a shallow clone. On GitHub, give actions/checkout 'fetch-depth: 0'. Or run:"
        say "  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
    else
        say "Fetch it, or name another branch or commit, as in: GATE_BASE=master $0"
    fi
}

# Exports this folder as it was in a commit. The copy stays, because `kings show` replays from it.
export_commit() {
    [ ! -d ".kings/$1" ] || return 0
    # Unpacked under another name, so that an interrupted export is not taken for a whole one.
    mkdir -p ".kings/$1.part" &&
        git archive --output ".kings/$1.tar" "$1" &&
        tar -xf ".kings/$1.tar" -C ".kings/$1.part" &&
        rm ".kings/$1.tar" &&
        mv ".kings/$1.part" ".kings/$1"
}

prepare() {
    git cat-file -e "$1:./start" 2>/dev/null ||
        refuse "commit $1 has no start script in this folder. Both commits must have the bot."
    export_commit "$1" || { say "cannot export commit $1."; exit 4; }
    if [ -f ".kings/$1/Makefile" ]; then
        make -s -C ".kings/$1" >&2 || { say "commit $1 does not build."; exit 4; }
    fi
}

bot_at() { echo "$name@$1=cmd:cd .kings/$1 && exec ./start"; }

# An earlier run's pass must not be taken for this one's.
rm -f gate.xml gate.md

command -v kings >/dev/null || refuse "kings is not on the PATH."
new=$(commit_of HEAD) || refuse "commit the bot to a git repository first."
old=$(find_base) || { explain_missing_base; exit 2; }

[ -z "$(git status --porcelain -- .)" ] ||
    say "warning: there are uncommitted changes. Only what is committed plays."
if [ "$new" = "$old" ]; then
    say "HEAD and ${GATE_BASE:-main} are the same commit, $new, so there is nothing to compare."
    exit 0
fi

prepare "$new"
prepare "$old"

status=0
kings gate "$(bot_at "$new")" "$(bot_at "$old")" --junit gate.xml --markdown gate.md "$@" ||
    status=$?
if [ -n "${GITHUB_STEP_SUMMARY:-}" ] && [ -f gate.md ]; then
    cat gate.md >>"$GITHUB_STEP_SUMMARY" || say "warning: cannot add to the step summary."
fi
exit "$status"
