#include "cli/options.h"

#include "base/file.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "referee/formats/shard.h"
#include "referee/rules/openings.h"

#include <string.h>

#define DEFAULT_DATABASE "arena.db"

const Option OPTIONS[OPTION_COUNT] = {
    [OPTION_ADD] = {"add", "N", "give it so many points"},
    [OPTION_ALL] = {"all", NULL, "every tournament in the database"},
    [OPTION_ALLOW] = {"allow", "NETWORKS",
                      "let teams' bots be in these networks, such as 192.168.1.0/24,10.0.0.0/8 "
                      "(default: public addresses only)"},
    [OPTION_ALLOW_COMMANDS] =
        {"allow-commands", NULL,
         "let the roster have cmd: entries. They run as you, and can change your files, results "
         "and grades; the manual's page Deployment isolates them with Compose"},
    [OPTION_ALPHA] = {"alpha", "P",
                      "the chance of passing a version that is at --elo0 (default: 0.05)"},
    [OPTION_ANALYSE] = {"analyse", NULL, "find the move that threw the game away"},
    [OPTION_ANCHOR] = {"anchor", "NAME=ELO",
                       "fix one bot's rating, such as reference=1500 (default: they average 0)"},
    [OPTION_BARE] = {"bare", NULL, "add only the files for CI, to a bot that you already have"},
    [OPTION_BENCHMARK] =
        {"benchmark",
         "BOT",
         "play every other bot against this one, as a gauntlet; repeat it for several",
         {.strategies = true}},
    [OPTION_BETA] = {"beta", "P",
                     "the chance of failing a version that is at --elo1 (default: 0.05)"},
    [OPTION_BOT] = {"bot", "BOT", "only this bot's games", {.strategies = true}},
    [OPTION_BOT_SEEDS] = {"bot-seeds", "N,M",
                          "the Kings-Seed each bot gets, to replay a stored game"},
    [OPTION_CA_FILE] = {"ca-file",
                        "FILE",
                        "trust the certificates in this PEM file, in place of the system's, for "
                        "bots that speak HTTPS",
                        {.files = true}},
    [OPTION_CHECKPOINT] = {"checkpoint",
                           "FILE",
                           "keep the proofs in this file, and carry on from those that it has",
                           {.files = true}},
    [OPTION_COLUMNS] = {"columns", "LIST",
                        "which of the sheet's columns is which, such as 'name=Team,url=Link' "
                        "(default: by their headings)"},
    [OPTION_CONCURRENCY] = {"concurrency", "N",
                            "most games at once (default: all that can be, but one a core for "
                            "started bots that think)"},
    [OPTION_CREATE] = {"create", NULL,
                       "make the database if it is missing, to be up before the referee"},
    [OPTION_CSV] = {"csv", NULL, "print CSV"},
    [OPTION_DB] = {"db", "FILE", "the database (default: " DEFAULT_DATABASE ")", {.files = true}},
    [OPTION_DEADLINE] = {"deadline", "WHEN",
                         "a league takes no new versions after this time or duration"},
    [OPTION_DEMO] =
        {"demo", NULL,
         "enter shipped bots that challenge each other, and allow bots on this machine"},
    [OPTION_DIRECTORY] = {"directory",
                          "DIR",
                          "where the started bots run (default: this folder, or the one that a "
                          "stored tournament began in)",
                          {.files = true}},
    [OPTION_DRY_RUN] =
        {"dry-run", NULL,
         "print the entrants, the seed, the number of games and the worst-case time, and stop"},
    [OPTION_EFFORT] = {"effort", "N", "work N times as hard (default: 1, about a second a game)"},
    [OPTION_ELO0] = {"elo0", "ELO", "a difference that should fail (default: -10)"},
    [OPTION_ELO1] = {"elo1", "ELO", "a difference that should pass (default: 0)"},
    [OPTION_ENCODING] = {"encoding",
                         "NAME",
                         "the sheet's encoding, such as windows-1252 or utf-16 (default: utf-8)",
                         {"utf-8 utf-16 windows-1252"}},
    [OPTION_EXCEL] = {"excel", NULL,
                      "like --csv, with the byte-order mark that Excel needs to show accents"},
    [OPTION_FITNESS] = {"fitness",
                        "KIND",
                        "games (default), or solo for the turns survived alone on the board",
                        {"games solo"}},
    [OPTION_FORMAT] = {"format",
                       "FORMAT",
                       "round-robin (default), gauntlet (the first bot against the rest), swiss, "
                       "knockout or league",
                       {"round-robin gauntlet swiss knockout league"}},
    [OPTION_FROM] =
        {"from", "NAME",
         "take the entrants, seeded by rank, and the time limit from this finished tournament"},
    [OPTION_GENERATIONS] =
        {"generations", "N",
         "how many to breed or train, up to 100000 (default: 30, or 200 for neural)"},
    [OPTION_GRACE] = {"grace", "SECONDS",
                      "how long to wait for an absent bot once nothing else is left to play, and "
                      "for a started bot to come up, which always gets 30 (default: 60)"},
    [OPTION_GRADES] =
        {"grades",
         "FILE",
         "report each student's score against each benchmark, and write that to this CSV file",
         {.files = true}},
    [OPTION_HELP] = {"help", NULL, "show this help"},
    [OPTION_HOLD] = {"hold", NULL, "in a knockout, each round waits for kings start-round"},
    [OPTION_HOST] = {"host", "ADDRESS", "where to listen (default: 127.0.0.1)"},
    [OPTION_HOSTED_FORMAT] = {"format",
                              "FORMAT",
                              "ladder (default), in which teams challenge each other, or league, "
                              "in which the referee pairs them",
                              {"ladder league"}},
    [OPTION_INSTANCES] = {"instances", "N", "copies of each started bot (default: 1)"},
    [OPTION_JOIN_CODE] =
        {"join-code", "CODE",
         "what a newcomer must know to make a team (default: made up, and then kept)"},
    [OPTION_JSON] = {"json", NULL, "print JSON"},
    [OPTION_JUNIT] = {"junit", "FILE", "write a gate's outcome as JUnit XML", {.files = true}},
    [OPTION_KEEP_GOING] = {"keep-going", NULL,
                           "let a bot that will not start forfeit, and withdraw absent bots that "
                           "have only each other left to play"},
    [OPTION_LAST] = {"last", "N", "only the newest N"},
    [OPTION_LIST] = {"list", NULL, "describe the strategies and their settings"},
    [OPTION_LOG] = {"log", NULL, "print what the bots that kings started printed during the game"},
    [OPTION_LOST] = {"lost", NULL, "only the games that --bot lost"},
    [OPTION_MARGIN] =
        {"margin", "MS",
         "accept a reply this much later than the limit that bots are told of (default: 0)"},
    [OPTION_MARKDOWN] = {"markdown",
                         "FILE",
                         "write a gate's outcome as Markdown, for a pull request or a job summary",
                         {.files = true}},
    [OPTION_MAX_PAIRS] = {"max-pairs", "N",
                          "end a gate undecided after so many pairs (default: 20000)"},
    [OPTION_MAX_TIME] = {"max-time", "SECONDS",
                         "end a gate undecided after so long (default: no limit)"},
    [OPTION_MEMORY] = {"memory", "MIB", "the most memory for the solver's table (default: 256)"},
    [OPTION_MIN_PAIRS] = {"min-pairs", "N",
                          "play at least so many pairs before a gate passes (default: no minimum)"},
    [OPTION_MOVES] = {"moves", "LIST",
                      "the moves so far, in quotes, with spaces or commas between"},
    [OPTION_NAME] = {"name", "NAME",
                     "what to call the tournament (default: its kind and a number)"},
    [OPTION_NO_CLOCK] = {"no-clock", NULL,
                         "judge moves alone, and end only a bot that is 30 s over the limit"},
    [OPTION_NOTE] = {"note", "TEXT", "why, for the record"},
    [OPTION_OPENINGS] = {"openings",
                         "KIND",
                         "corners (default), random, or a file with lines such as 11 3|4 9|9",
                         {"corners random", .files = true}},
    [OPTION_OPPONENT] = {"opponent", "BOT", "only games against this bot", {.strategies = true}},
    [OPTION_OUT] = {"out", "FILE", "where to write the result", {.files = true}},
    [OPTION_OUTAGE_WAIT] =
        {"outage-wait", "SECONDS",
         "how long to pause for a network outage before stopping (default: 600)"},
    [OPTION_PAIRS] = {"pairs", "N",
                      "seat-swapped pairs of games for each pairing (default: one a size, or one a "
                      "line of an openings file)"},
    [OPTION_PARAM] =
        {"param", "SPEC",
         "NAME=START:LOW:HIGH tunes the number that replaces {NAME}: a whole one, unless there is "
         "a decimal point. Repeat it for up to 32"},
    [OPTION_POPULATION] = {"population", "N",
                           "individuals in a generation, from 4 to 1000 (default: 50)"},
    [OPTION_PORT] = {"port", "N", "the port to listen on; 0 takes a free one (default: 8080)"},
    [OPTION_PROXY] =
        {"proxy", "NETWORKS",
         "the reverse proxies whose X-Forwarded-For header is believed, such as 127.0.0.1"},
    [OPTION_PUBLIC_URL] = {"public-url", "URL",
                           "the page's address in the printed links (default: where it listens)"},
    [OPTION_REASON] = {"reason",
                       "REASON",
                       "only games that ended so: capture, trapped, illegal_move, bad_reply, "
                       "timeout, unreachable or absent; or fault, for any of the last five",
                       {"capture trapped illegal_move bad_reply timeout unreachable absent"}},
    [OPTION_REST] = {"rest", "SECONDS",
                     "how long each bot of a league rests between matches (default: 0)"},
    [OPTION_RESUME] = {"resume", NULL,
                       "carry on instead with the latest tournament if it is unfinished, or with "
                       "the one of this --name"},
    [OPTION_ROSTER] = {"roster",
                       "FILE",
                       "a CSV file of entrants, with the columns name and url",
                       {.files = true}},
    [OPTION_ROUNDS] = {"rounds", "N",
                       "the rounds of a Swiss (default: as many as a knockout would take)"},
    [OPTION_SEED] = {"seed", "N",
                     "the same seed gives the same games (default: chosen, and printed)"},
    [OPTION_SHARD] = {"shard", "I/N",
                      "play only this share of a round-robin or gauntlet, for kings merge; run it "
                      "again to resume"},
    [OPTION_SHOW_LOGS] = {"show-logs", NULL,
                          "publish what the bots printed, and the info of their moves"},
    [OPTION_SHOW_REPLIES] = {"show-replies", NULL,
                             "publish what a bot answered when it faulted, which may hold its "
                             "secrets"},
    [OPTION_SIZE] = {"size", "N", "the board size, from 8 to 15"},
    [OPTION_SIZES] = {"sizes", "LIST", "board sizes, such as 8,10 (default: 8-15)"},
    [OPTION_STARTS] = {"starts", "A,B",
                       "the start squares, such as '1|1,8|8' (default: those corners)"},
    [OPTION_STEPS] = {"steps", "N", "how many steps of SPSA, up to 100000 (default: 200)"},
    [OPTION_STRICT] = {"strict", NULL, "fail at the new version's first fault"},
    [OPTION_SUITE] = {"suite",
                      "FILE",
                      "add the positions in which the games were lost to this test suite",
                      {.files = true}},
    [OPTION_SVG] = {"svg", NULL, "print a picture of the game, as SVG"},
    [OPTION_TAKE] = {"take", "N", "take so many points away"},
    [OPTION_THIRD_PLACE] = {"third-place", NULL,
                            "in a knockout, the losers of the semi-finals play for third place"},
    [OPTION_TIMEOUT] = {"timeout", "MS", "the time allowed for each reply (default: 3000)"},
    [OPTION_TOP] = {"top", "N", "with --from, take only the best N"},
    [OPTION_TOURNAMENT] = {"tournament", "NAME", "which tournament (default: the latest)"},
    [OPTION_TRACE] = {"trace", NULL, "show the raw HTTP on standard error"},
    [OPTION_UNTIL] =
        {"until", "END",
         "when a league ends: after 5000 games, after 2h, at 18:00 or at '2027-01-15 18:00'"},
    [OPTION_VALUE_ONLY] = {"value-only", NULL,
                           "stop at the first winning move, which can be far quicker"},
    [OPTION_WARM_UP] = {"warm-up", "SECONDS",
                        "how long a bot given by URL is left alone after it begins to answer, as "
                        "for a health check to finish (default: 0)"},
};

static const char *unit_of(OptionId id) {
    const char *name = OPTIONS[id].value_name;
    return string_equals(name, "MS")        ? " of milliseconds"
           : string_equals(name, "SECONDS") ? " of seconds"
                                            : "";
}

bool option_int(const Arguments *arguments, OptionId id, int low, int high, int *value,
                Error *error) {
    const char *text = arguments->values[id];
    return !text || number_parse_int(text, low, high, value) ||
           REFUSE(error, "--%s takes a whole number%s from %d to %d, not \"%s\"", OPTIONS[id].name,
                  unit_of(id), low, high, text);
}

bool option_real(const Arguments *arguments, OptionId id, double low, double high, double *value,
                 Error *error) {
    const char *text = arguments->values[id];
    return !text || number_parse_real(text, low, high, value) ||
           REFUSE(error, "--%s takes a number%s from %.10g to %.10g, not \"%s\"", OPTIONS[id].name,
                  unit_of(id), low, high, text);
}

bool option_reason(const Arguments *arguments, Reason *reason, Error *error) {
    const char *text = arguments->values[OPTION_REASON];
    return !text || reason_parse(text, reason) ||
           REFUSE(error, "\"%s\" is not a reason; --reason takes one of: %s", text,
                  OPTIONS[OPTION_REASON].hints.words);
}

bool option_starts(const Arguments *arguments, Opening *opening, Error *error) {
    if (!option_given(arguments, OPTION_STARTS))
        return true;
    char *copy = string_copy(arguments->values[OPTION_STARTS]), *second = copy;
    const char *first = strsep(&second, ",");
    if (!second)
        error_set(error, ERROR_INPUT, "--starts takes two squares, in quotes, such as '1|1,8|8'");
    else if (!opening_parse_starts(first, second, opening, error))
        error_prefix(error, "--starts");
    free(copy);
    return !error->kind;
}

bool option_moves(const Arguments *arguments, Line *line, Error *error) {
    if (!line_parse_moves(option_string(arguments, OPTION_MOVES, ""), line, error))
        error_prefix(error, "--moves");
    return !error->kind;
}

bool option_threads(const Arguments *arguments, int *threads, Error *error) {
    enum { MOST_THREADS = 256 };
    int wanted = machine_cores();
    if (!option_int(arguments, OPTION_CONCURRENCY, 1, INT32_MAX, &wanted, error))
        return false;
    *threads = LESSER(wanted, MOST_THREADS);
    return true;
}

bool option_shard(const Arguments *arguments, int *shard, int *shards, Error *error) {
    const char *text = option_string(arguments, OPTION_SHARD, NULL);
    if (!text)
        return true;
    char *copy = string_copy(text), *count = copy;
    const char *number = strsep(&count, "/");
    bool is_valid = count && number_parse_int(count, 1, MAX_SHARDS, shards) &&
                    number_parse_int(number, 1, *shards, shard);
    free(copy);
    return is_valid ||
           REFUSE(error, "--shard takes I/N, with I from 1 to N and N at most %d, not \"%s\"",
                  MAX_SHARDS, text);
}

bool option_seed(const Arguments *arguments, uint64_t *seed, Error *error) {
    const char *text = arguments->values[OPTION_SEED];
    return !text || number_parse_u64(text, seed) ||
           REFUSE(error, "--seed takes a whole number from 0 to %llu, not \"%s\"",
                  (unsigned long long)UINT64_MAX, text);
}

const char *option_string(const Arguments *arguments, OptionId id, const char *otherwise) {
    return arguments->values[id] ? arguments->values[id] : otherwise;
}

bool option_given(const Arguments *arguments, OptionId id) {
    return arguments->values[id] != NULL;
}

bool options_exclude(const Arguments *arguments, OptionId one, OptionId other, Error *error) {
    return !arguments->values[one] || !arguments->values[other] ||
           REFUSE(error, "--%s and --%s do not go together; choose one", OPTIONS[one].name,
                  OPTIONS[other].name);
}

bool option_check_output_file(const Arguments *arguments, OptionId id, Error *error) {
    const char *path = arguments->values[id], *roster = arguments->values[OPTION_ROSTER];
    if (!path)
        return true;
    if (!file_check_writable(path, error))
        return false;
    if (file_is_same(path, option_database(arguments)))
        return REFUSE(error, "--%s would overwrite the database", OPTIONS[id].name);
    return !roster || !file_is_same(path, roster) ||
           REFUSE(error, "--%s would overwrite the roster", OPTIONS[id].name);
}

OptionId option_for_csv(const Arguments *arguments) {
    bool prints = option_given(arguments, OPTION_EXCEL) && !option_given(arguments, OPTION_GRADES);
    return prints ? OPTION_EXCEL : OPTION_CSV;
}

Output option_output(const Arguments *arguments) {
    Output output =
        terminal_output(stdout, arguments->values[OPTION_JSON]                 ? OUTPUT_JSON
                                : arguments->values[option_for_csv(arguments)] ? OUTPUT_CSV
                                                                               : OUTPUT_TEXT);
    output.is_for_excel = option_given(arguments, OPTION_EXCEL);
    return output;
}

const char *option_database(const Arguments *arguments) {
    return option_string(arguments, OPTION_DB, DEFAULT_DATABASE);
}

bool word_game_id(const char *word, int64_t *id, Error *error) {
    uint64_t number;
    if (!number_parse_u64(word, &number) || number > INT64_MAX)
        return REFUSE(error, "\"%s\" is not a game's id; kings games lists them", word);
    *id = (int64_t)number;
    return true;
}
