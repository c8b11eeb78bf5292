#include "cli/advice.h"

#include <stddef.h>

/* Each follows the message directly. If there is a subject, that comes next. */
static const char *const ADVICE[CAUSE_COUNT] = {
    [CAUSE_NO_DATABASE] = ". Play some games with kings run, or name another file",
    [CAUSE_DATABASE_MOVED] = ". To carry on: kings resume --db ",
    [CAUSE_NO_GAMES_YET] = ". Play some with kings run",
    [CAUSE_NO_TOURNAMENT_YET] = ". Play one with kings run",
    [CAUSE_NO_SUCH_TOURNAMENT] = "; kings tournaments lists those it has",
    [CAUSE_NO_SUCH_GAME] = "; kings games lists those it has",
    [CAUSE_NO_SUCH_BOT] = "; kings standings lists them",
    [CAUSE_NO_SUCH_RULING] = "; kings actions --all lists them",
    [CAUSE_TOO_MANY_TO_RATE] = ". Use --tournament",
    [CAUSE_NAME_TAKEN] = ". Choose another --name, or give that one to kings resume",
    [CAUSE_TOO_FEW_BOTS] = ", as in: kings run reference random",
    [CAUSE_TOO_MANY_GAMES] = ". Lower --pairs",
    [CAUSE_KEPT_TIMEOUT] = " (--timeout)",
    [CAUSE_NO_STUDENTS] = ". Name them, or give --roster or --from",
    [CAUSE_BENCHMARK_NAME] = ". Give the benchmark another, as in --benchmark easy=random",
    [CAUSE_NO_BENCHMARKS] = ". Grades come from kings run --benchmark, or a host's Start grading",
    [CAUSE_MIN_ABOVE_MAX] = " --max-pairs ",
    [CAUSE_SEEDED_BY_LOT] = " To seed it, use --from, or give the roster a seed column.",
    [CAUSE_NO_LATECOMERS] = ". Start another with kings run",
    [CAUSE_SHARD_NEEDS_COMMANDS] = ". Give a cmd: line, so that each starts its own",
    [CAUSE_SHARD_NEEDS_OWN_FILE] = ". Give each shard a --db of its own",
    [CAUSE_NOT_ENTERED] = " kings add enters a latecomer.",
    [CAUSE_OTHER_ADDRESS] = " kings set-url changes that.",
    [CAUSE_STILL_ENTERED] = " kings withdraw takes a bot out.",
    [CAUSE_RULED] = ". kings actions --all lists that ruling, and kings undo reverses it",
    [CAUSE_NO_DIRECTORY] = ". Bring that folder back, or say where it is now with --directory",
    [CAUSE_BAD_CA_FILE] = ". Name a file of certificates in PEM form with --ca-file",
    [CAUSE_OTHER_ENCODING] =
        ". Or name its encoding, as in --encoding windows-1252 or --encoding utf-16",
    [CAUSE_UNCLEAR_COLUMNS] = ", or choose, as in --columns ",
    [CAUSE_UNTRUSTED_CERTIFICATE] = ". If it is self-signed, give its file as --ca-file",
    [CAUSE_NO_SOCKETS] = ". Raise ulimit -n, or lower --concurrency",
    [CAUSE_GRACE] = " (--grace)",
    [CAUSE_ABSENT_VERSION] = ". Start it, or raise --grace",
    [CAUSE_DID_NOT_START] =
        "\nTo let it forfeit, add --keep-going. If it is only slow, raise --grace.",
    [CAUSE_BOTH_ABSENT] = ".\nStart one. To finish without them, resume with --keep-going.",
    [CAUSE_OUTAGE] = " (--outage-wait)",
    [CAUSE_LONG_OUTAGE] = " --outage-wait",
    [CAUSE_PORT_TAKEN] = ". Choose another with --host or --port",
    [CAUSE_HOSTED] = ". Use kings host --name ",
    [CAUSE_NOTHING_TO_SERVE] = ". Name another with --db, or add --create to wait for games",
    [CAUSE_PRIVATE_PAGE] = ", or serve it with --host",
    [CAUSE_CASUAL_GAMES] = ". kings show draws one",
    [CAUSE_OVERWRITES_DATABASE] = ". Choose another --out",
    [CAUSE_LOOPBACK] = (". Give your machine's address on the network, or use the relay. Only a "
                        "bot on the referee's machine needs --allow"),
    [CAUSE_NOT_ALLOWED] = ". Use the relay, or ask the organizer to allow it with --allow",
    [CAUSE_NO_WEIGHTS] = "; kings bot --list shows which strategies have",
    [CAUSE_NO_SUCH_WEIGHT] = "; kings bot --list names those it has",
    [CAUSE_TUNING_FILE_TAKEN] = ", or choose another --out",
    [CAUSE_TUNING_DONE] = ". Raise --generations, or choose another --out",
    [CAUSE_BAD_CHECKPOINT] = " or choose another --out",
    [CAUSE_STEPS_DONE] = ". Raise --steps, or choose another --out",
    [CAUSE_NO_PARAMETER] = (". If it is not meant for tuning, put a space inside the braces. "
                            "Otherwise add --param "),
    [CAUSE_NOT_SHIPPED] = ". Use kings run or kings gate",
    [CAUSE_FLAWED_GAME] = ". Run kings verify",
};

/* Where the trouble is with one setting, its flag comes before the message. */
static const char *const FLAGS[CAUSE_COUNT] = {
    [CAUSE_BAD_NOTE] = "--note ",
    [CAUSE_BAD_TOP] = "--top ",
    [CAUSE_BAD_MIN_PAIRS] = "--min-pairs ",
    [CAUSE_MIN_ABOVE_MAX] = "--min-pairs ",
    [CAUSE_BAD_MAX_PAIRS] = "--max-pairs ",
    [CAUSE_NOT_A_KNOCKOUT] = "--hold ",
    [CAUSE_NOT_A_LEAGUE] = "--until, --deadline and --rest ",
};

char *advice_for_notice(const Notice *notice) {
    Text text = {0};
    if (FLAGS[notice->cause])
        text_add(&text, FLAGS[notice->cause]);
    text_add(&text, notice->text);
    if (ADVICE[notice->cause])
        text_add(&text, ADVICE[notice->cause]);
    if (notice->cause == CAUSE_DATABASE_MOVED || notice->cause == CAUSE_HOSTED ||
        notice->cause == CAUSE_UNCLEAR_COLUMNS)
        text_add_shell_word(&text, notice->subject);
    else if (notice->subject)
        text_add(&text, notice->subject);
    if (notice->rest)
        text_add(&text, notice->rest);
    return text_take(&text);
}

char *advice_for_error(const Error *error) {
    return advice_for_notice(&(Notice){error->message, error->cause, error->subject});
}
