#!/bin/sh
# Plays the bot at HEAD against the bot on main, and fails if it has got worse.
#
#   ./gate.sh [OPTION...]        options go on to `kings gate`; paths start from this folder
#   GATE_BASE=HEAD~1 ./gate.sh   compares with another commit
#
# Each commit is built by its ./build script, or else by its Makefile, and run by its ./start.
# Exits with 0 for a pass, 1 for a fail, 2 for bad input, 3 if undecided, 4 if a bot does not run.
# However it ends, gate.xml (JUnit) and gate.md say how.
#
# To find the commit that made the bot worse:
#
#   git bisect start --no-checkout BAD GOOD
#   git bisect run ./gate.sh --bisect [OPTION...]
#
# That exits with 0 for good, 1 for bad, 125 to skip the commit, and 128 or more to stop.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")"

name=mybot

script=$(basename -- "$0")
case ${1:-} in -h | --help) sed -n '2,/^set /s/^# \{0,1\}//p' "./$script" && exit ;; esac

bisecting=false
for option; do
    shift
    if [ "$option" = --bisect ]; then bisecting=true; else set -- "$@" "$option"; fi
done

say() { printf 'gate.sh: %s\n' "$*" >&2; }

# Reports and endings. kings writes the reports of a gate that it plays, and this script the rest.

# write_reports failure|error|skipped|system-out TYPE MESSAGE
write_reports() {
    text=$(printf %s "$3" | LC_ALL=C tr -c ' -~' '?' |
        sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g')
    failures=0 errors=0 skipped=0 attributes=" type=\"$2\" message=\"$text\""
    case $1 in
    failure) failures=1 ;;
    error) errors=1 ;;
    skipped) skipped=1 attributes=" message=\"$text\"" ;;
    *) attributes= ;;
    esac
    is_pending gate.md && printf '### Kings gate: %s\n\n<pre>%s</pre>\n' "$2" "$text" >gate.md
    is_pending gate.xml || return 0
    cat >gate.xml <<END
<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="kings gate" tests="1" failures="$failures" errors="$errors" skipped="$skipped">
    <testcase classname="kings.gate" name="gate.sh">
      <$1$attributes>$text</$1>
    </testcase>
  </testsuite>
</testsuites>
END
}

pending='The gate is still running, or it was killed.'
is_pending() { [ ! -s "$1" ] || grep -qF "$pending" "$1"; }

# end CODE MESSAGE [CODE_FOR_BISECT]
end() {
    trap - EXIT
    set +e
    code=$1
    case $code,$played in
    0,false) write_reports skipped skipped "$2" ;;
    0,true) write_reports system-out pass "$2" ;;
    1,true) write_reports failure fail "$2" ;;
    *) write_reports error error "$2" ;;
    esac
    [ -z "${GITHUB_STEP_SUMMARY:-}" ] || cat gate.md >>"$GITHUB_STEP_SUMMARY" ||
        say "warning: cannot add to the step summary."
    # git takes any other code below 128 for a bad commit.
    [ "$bisecting" = false ] || case $code in 2) code=128 ;; 3 | 4) code=${3:-125} ;; esac
    exit "$code"
}

stop() { say "$2"; end "$@"; }
refuse() { stop 2 "$*"; }

# A shell puts off its traps while a command runs, but not while it waits for one.
run() {
    "$@" &
    child=$! status=0
    wait "$child" || status=$?
    child=
    return "$status"
}

# The child is given time to store its games and write its reports.
# shellcheck disable=SC2317 # the traps call it
on_signal() {
    trap '' HUP INT TERM
    if [ -n "$child" ]; then
        kill "$child" 2>/dev/null || true
        wait "$child" || true
    fi
    stop $((128 + $1)) "stopped by signal $1."
}

# Choosing the commits.

# Twelve digits name a version for good, however large the repository grows.
commit_of() { git rev-parse --quiet --verify --short=12 "$1^{commit}"; }
short() { printf %.7s "$1"; }

refuse_missing_base() {
    missing="cannot find ${GATE_BASE:-main or origin/main} to compare with."
    say "$missing"
    if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
        say "This is a shallow clone. On GitHub, give actions/checkout 'fetch-depth: 0'. Or run:"
        say "  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
    else
        say "Fetch it, or name another branch or commit, as in: GATE_BASE=master $0"
    fi
    end 2 "$missing"
}

# Every step plays the commit that was first called good, so that small losses add up.
choose_for_bisect() {
    good=$(git bisect terms --term-good 2>/dev/null) || good=good
    bad=$(git bisect terms --term-bad 2>/dev/null) || bad=bad
    first=$(git bisect log 2>/dev/null | sed -n "s/^# $good: \[\([0-9a-f]*\)\].*/\1/p" | sed -n 1p)
    [ -n "$first" ] || refuse "first run: git bisect start --no-checkout BAD GOOD"
    old=$(commit_of "${GATE_BASE:-$first}") || refuse_missing_base
    if commit_of BISECT_HEAD >/dev/null; then
        new=$(commit_of BISECT_HEAD)
    elif [ -n "$(git rev-list -1 --full-history "refs/bisect/$bad" \
        --not --glob="refs/bisect/$good-*" -- "$script")" ]; then
        refuse "git would check out other versions of $script, whose exit codes could mislead it." \
            "Run git bisect reset, and then: git bisect start --no-checkout BAD GOOD"
    fi
}

choose_commits() {
    new=$(commit_of HEAD) || refuse "commit the bot to a git repository first."
    if [ "$bisecting" = true ]; then
        choose_for_bisect
        return
    fi
    old=$(commit_of "${GATE_BASE:-main}") ||
        { [ -z "${GATE_BASE:-}" ] && old=$(commit_of origin/main); } || refuse_missing_base
    [ -z "$(git status --porcelain -- . ':!.kings' ':!gate.xml' ':!gate.md' ':!arena.db*')" ] ||
        say "warning: there are uncommitted changes. Only what is committed plays."
}

# Building them.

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

# shellcheck disable=SC2317 # run calls it
build() {
    cd ".kings/$1" || exit
    if [ -f build ]; then
        [ -x build ] || say "its build script is not executable. Run chmod +x build, and commit."
        exec ./build
    elif [ -f Makefile ]; then
        exec make -s
    fi
}

# prepare COMMIT CODE_FOR_BISECT
prepare() {
    if ! git cat-file -e "$1:./start" 2>/dev/null; then
        lack="commit $(short "$1") has no start script in this folder."
        [ "$bisecting" = true ] || refuse "$lack Both commits must have the bot."
        stop 4 "$lack" "$2"
    fi
    export_commit "$1" || stop 4 "cannot export commit $(short "$1")." 128
    run build "$1" >&2 || stop 4 "commit $(short "$1") does not build." "$2"
}

bot_at() { echo "$name@$1=cmd:cd .kings/$1 && exec ./start"; }

child='' played=false
trap 'stop 4 "a command failed unexpectedly." 128' EXIT
trap 'on_signal 1' HUP
trap 'on_signal 2' INT
trap 'on_signal 15' TERM

# An earlier run's pass must not be taken for this one's, even after a kill -9.
rm -f gate.xml gate.md
write_reports error unfinished "$pending"

command -v kings >/dev/null || refuse "kings is not on the PATH."
choose_commits
[ "$new" != "$old" ] ||
    stop 0 "HEAD and its base are the same commit, $(short "$new"), so there is nothing to compare."

# Bisecting can skip a commit, but not the one that all the others play.
prepare "$old" 128
prepare "$new" 125

run kings gate "$(bot_at "$new")" "$(bot_at "$old")" --junit gate.xml --markdown gate.md "$@" || true
played=true
# 126 and 127 are the shell's, for a kings that cannot be run.
[ "$status" -le 4 ] || [ "$status" -gt 128 ] || stop 4 "cannot run kings." 128
end "$status" "kings gate exited with $status. Its output says why."
