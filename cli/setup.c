#include "cli/setup.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/naming.h"
#include "cli/roster.h"
#include "cli/terminal.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    DEFAULT_GRACE_MS = 60000,
    COMPARISON_GRACE_MS = 5000,
    DEFAULT_OUTAGE_WAIT_MS = 600000,
    MAX_WAIT_SECONDS = 86400,
    MAX_TIMEOUT_MS = 3600000,
    MOST_LIKELY_SECONDS = 10, /* a --timeout up to this was probably not meant in milliseconds */
    HANG_MS = 30000,          /* past its limit, a bot is no longer slow but stuck */
    DEFAULT_MAX_PAIRS = 20000,
    LARGEST_ELO = 1000,
    MAX_CONCURRENCY = 100000,
    CHOSEN_SEEDS = 1000000000, /* short enough to type */
};

#define DEFAULT_ERROR_RATE 0.05
#define LEAST_ERROR_RATE 0.000001
#define MOST_ERROR_RATE 0.49

uint64_t setup_any_seed(void) {
    return hash_number((uint64_t)clock_calendar(), (uint64_t)getpid()) % CHOSEN_SEEDS;
}

Tournament setup_defaults(const char *kind) {
    char *directory = getcwd(NULL, 0);
    bool compares = string_equals(kind, KIND_GATE) || string_equals(kind, KIND_DIFF);
    Tournament tournament = {
        .seed = setup_any_seed(),
        .timeout_ms = DEFAULT_TIMEOUT_MS,
        .grace_ms = compares ? COMPARISON_GRACE_MS : DEFAULT_GRACE_MS,
        .outage_wait_ms = DEFAULT_OUTAGE_WAIT_MS,
        .instances = compares ? LESSER(machine_cores(), MAX_INSTANCES) : 1,
        .sizes = ALL_SIZES,
        .opening_source = string_copy(compares ? OPENINGS_RANDOM : OPENINGS_CORNERS),
        .directory = directory ? directory : string_copy("."),
    };
    tournament_set_kind(&tournament, kind);
    return tournament;
}

Tournament setup_simulation_defaults(void) {
    Tournament tournament = setup_defaults(KIND_ROUND_ROBIN);
    free(tournament.opening_source);
    tournament.opening_source = string_copy(OPENINGS_RANDOM);
    return tournament;
}

bool setup_read_wait(const Arguments *arguments, OptionId id, int *milliseconds, Error *error) {
    double seconds = *milliseconds / 1000.0;
    bool valid = option_real(arguments, id, 0, MAX_WAIT_SECONDS, &seconds, error);
    *milliseconds = (int)lround(1000 * seconds);
    return valid;
}

/* Made absolute, since it is stored, and may be used again from another folder. */
static bool read_path(const Arguments *arguments, OptionId id, char **path, Error *error) {
    const char *given = option_string(arguments, id, NULL);
    if (!given)
        return true;
    char *absolute = realpath(given, NULL);
    if (!absolute)
        return REFUSE(error, "--%s: cannot find %s: %s", OPTIONS[id].name, given, strerror(errno));
    free(*path);
    *path = absolute;
    return true;
}

#define MOMENTS "a duration such as 90m, 2h or 28d, or a time such as 18:00 or '2027-01-15 18:00'"

static void read_terms(const Arguments *arguments, Adjustments *given, Error *error) {
    const char *until = option_string(arguments, OPTION_UNTIL, NULL),
               *deadline = option_string(arguments, OPTION_DEADLINE, NULL);
    char *number = string_copy(until), *unit = number ? strstr(number, "games") : NULL;
    if (unit && !unit[strlen("games")])
        *(unit > number && unit[-1] == ' ' ? unit - 1 : unit) = '\0';
    if (until && !number_parse_int(number, 1, MAX_GAMES, &given->most_games) &&
        !moment_parse(until, &given->end))
        error_set(error, ERROR_INPUT,
                  "--until takes a number of games up to %d, " MOMENTS ", not \"%s\"", MAX_GAMES,
                  until);
    free(number);
    if (deadline && !moment_parse(deadline, &given->deadline))
        error_set(error, ERROR_INPUT, "--deadline takes " MOMENTS ", not \"%s\"", deadline);
    given->sets_rest = option_given(arguments, OPTION_REST);
    setup_read_wait(arguments, OPTION_REST, &given->rest_ms, error);
}

bool setup_read_adjustments(const Arguments *arguments, Adjustments *given, Error *error) {
    *given = (Adjustments){AS_BEFORE, AS_BEFORE, AS_BEFORE, AS_BEFORE};
    given->keeps_going = option_given(arguments, OPTION_KEEP_GOING);
    given->holds_rounds = option_given(arguments, OPTION_HOLD);
    setup_read_wait(arguments, OPTION_GRACE, &given->grace_ms, error);
    setup_read_wait(arguments, OPTION_OUTAGE_WAIT, &given->outage_wait_ms, error);
    option_int(arguments, OPTION_CONCURRENCY, 1, MAX_CONCURRENCY, &given->concurrency, error);
    option_int(arguments, OPTION_INSTANCES, 1, MAX_INSTANCES, &given->instances, error);
    read_path(arguments, OPTION_DIRECTORY, &given->directory, error);
    read_path(arguments, OPTION_CA_FILE, &given->ca_file, error);
    read_terms(arguments, given, error);
    return !error->kind;
}

bool setup_read_budget(const Arguments *arguments, GateBudget *budget, Error *error) {
    *budget = (GateBudget){0};
    option_int(arguments, OPTION_MIN_PAIRS, 1, MAX_PAIRS, &budget->min_pairs, error);
    option_int(arguments, OPTION_MAX_PAIRS, 1, MAX_PAIRS, &budget->max_pairs, error);
    setup_read_wait(arguments, OPTION_MAX_TIME, &budget->max_time_ms, error);
    if (option_given(arguments, OPTION_MAX_TIME) && budget->max_time_ms == 0)
        error_set(error, ERROR_INPUT, "--max-time must be above 0; leave it out for no limit");
    return !error->kind;
}

bool setup_read_gate(const Arguments *arguments, GateRules *rules, GateBudget *budget,
                     Error *error) {
    Sprt *sprt = &rules->sprt;
    sprt->alpha = sprt->beta = DEFAULT_ERROR_RATE;
    rules->strict = option_given(arguments, OPTION_STRICT);
    rules->max_pairs = DEFAULT_MAX_PAIRS;
    rules->both_fault_percent = BOTH_FAULT_PERCENT;
    option_real(arguments, OPTION_ELO0, -LARGEST_ELO, LARGEST_ELO, &sprt->elo0, error);
    option_real(arguments, OPTION_ELO1, -LARGEST_ELO, LARGEST_ELO, &sprt->elo1, error);
    option_real(arguments, OPTION_ALPHA, LEAST_ERROR_RATE, MOST_ERROR_RATE, &sprt->alpha, error);
    option_real(arguments, OPTION_BETA, LEAST_ERROR_RATE, MOST_ERROR_RATE, &sprt->beta, error);
    if (sprt->elo0 >= sprt->elo1)
        error_set(error, ERROR_INPUT, "--elo0 (%g) must be below --elo1 (%g)", sprt->elo0,
                  sprt->elo1);
    return setup_read_budget(arguments, budget, error);
}

static bool read_openings(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *source = option_string(arguments, OPTION_OPENINGS, NULL),
               *sizes = option_string(arguments, OPTION_SIZES, NULL);
    /* The corners would soon give nothing but the same games again. */
    if (!source && tournament_is_league(tournament))
        source = OPENINGS_RANDOM;
    if (sizes && !sizes_parse(sizes, &tournament->sizes, error)) {
        error_prefix(error, "--sizes");
        return false;
    }
    if (source) {
        free(tournament->opening_source);
        tournament->opening_source =
            string_copy(strcasecmp(source, OPENINGS_CORNERS) == 0  ? OPENINGS_CORNERS
                        : strcasecmp(source, OPENINGS_RANDOM) == 0 ? OPENINGS_RANDOM
                                                                   : source);
    }
    if (tournament_generates_openings(tournament)) {
        tournament_generate_openings(tournament);
        return true;
    }
    char *text = file_read_text(source, OPENINGS_FILE_LIMIT_MIB, error);
    if (!text)
        error_prefix(error, "--openings takes corners, random or a file");
    else if (!openings_parse(text, tournament->sizes, &tournament->openings, error))
        error_prefix(error, "%s", source);
    free(text);
    /* The same game twice is no more evidence than once. */
    if (!tournament_allows_forfeits(tournament))
        openings_drop_repeats(&tournament->openings);
    return !error->kind;
}

static bool read_timeout(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!option_int(arguments, OPTION_TIMEOUT, 1, MAX_TIMEOUT_MS, &tournament->timeout_ms, error))
        return false;
    if (option_given(arguments, OPTION_NO_CLOCK))
        tournament->margin_ms = HANG_MS;
    if (!options_exclude(arguments, OPTION_MARGIN, OPTION_NO_CLOCK, error) ||
        !option_int(arguments, OPTION_MARGIN, 0, MAX_TIMEOUT_MS, &tournament->margin_ms, error))
        return false;
    if (tournament->timeout_ms <= MOST_LIKELY_SECONDS)
        terminal_paragraph(stderr,
                           "Warning: --timeout is in milliseconds, so each reply has %d ms.",
                           tournament->timeout_ms);
    return true;
}

bool setup_read_options(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!option_seed(arguments, &tournament->seed, error))
        return false;
    tournament->name = string_copy(option_string(arguments, OPTION_NAME, NULL));
    if (tournament->name && !name_check(tournament->name, error)) {
        error_prefix(error, "--name");
        return false;
    }
    if (!read_openings(arguments, tournament, error))
        return false;
    if (tournament_is_hosted(tournament) && openings_have_moves(&tournament->openings))
        return REFUSE(error,
                      "%s has lines with moves, which a %s cannot use: any team could stop it with "
                      "a bot that does not take positions. Give only sizes and start squares",
                      tournament->opening_source, tournament->kind);
    if (tournament_is_hosted(tournament))
        tournament->pairs = 1;
    if (!tournament->pairs)
        tournament->pairs = tournament_generates_openings(tournament)
                                ? __builtin_popcount(tournament->sizes)
                                : tournament->openings.count;
    if (!option_int(arguments, OPTION_PAIRS, 1, MAX_PAIRS, &tournament->pairs, error) ||
        !read_timeout(arguments, tournament, error))
        return false;
    Adjustments adjustments;
    if (setup_read_adjustments(arguments, &adjustments, error))
        adjustments_apply(&adjustments, tournament);
    adjustments_free(&adjustments);
    return !error->kind;
}

/* The entrants from `first` on are the roster's, which others have filled in. */
static void warn_of_commands(const Tournament *tournament, int first) {
    int commands = 0;
    for (int i = first; i < tournament->entrants.count; i++)
        commands += address_is_command(tournament->entrants.items[i].address);
    if (commands > 0)
        terminal_paragraph(stderr,
                           "Warning: --allow-commands lets %d command%s in the roster run as you, "
                           "able to read and change your files, the database and any grades. To "
                           "keep each bot in a container, see \"An event with Compose\" in the "
                           "manual's deployment.md.",
                           commands, plural(commands));
}

bool setup_read_bots(const Arguments *arguments, Tournament *tournament, Error *error) {
    Lineup lineup = {.entrants = &tournament->entrants,
                     .versions_may_share_a_name = tournament->purpose != PURPOSE_EVENT};
    Entries entries = {0};
    bool has_roster = option_given(arguments, OPTION_ROSTER);
    if (!has_roster &&
        (option_given(arguments, OPTION_COLUMNS) || option_given(arguments, OPTION_ENCODING)))
        return REFUSE(error, "--columns and --encoding describe a --roster, and none is given");
    const Strings *benchmarks = &arguments->all_values[OPTION_BENCHMARK];
    tournament->benchmarks = benchmarks->count;
    naming_read_words((const char *const *)benchmarks->items, benchmarks->count, &entries, error);
    if (!error->kind && naming_read_words(arguments->words, arguments->word_count, &entries, error))
        enter(&lineup, &entries, error);
    if (has_roster && !error->kind)
        roster_read(arguments, tournament, &lineup, error);
    if (!error->kind)
        warn_of_commands(tournament, entries.count);
    entries_free(&entries);
    lineup_free(&lineup);
    return !error->kind;
}

bool setup_read_format(const Arguments *arguments, Tournament *tournament, Error *error) {
    bool has_benchmarks = option_given(arguments, OPTION_BENCHMARK);
    const char *name =
        option_string(arguments, OPTION_FORMAT, has_benchmarks ? KIND_GAUNTLET : KIND_ROUND_ROBIN);
    if (!tournament_set_kind(tournament, name) || tournament->purpose != PURPOSE_EVENT)
        return REFUSE(error, "\"%s\" is not a format; --format takes one of: %s", name,
                      OPTIONS[OPTION_FORMAT].hints.words);

    if (tournament_is_league(tournament) && option_given(arguments, OPTION_PAIRS))
        return REFUSE(error, "a league's matches are one pair each. For more games, raise --until");
    if (tournament_is_hosted(tournament) && !tournament_is_league(tournament))
        return REFUSE(error, "a %s is run by kings host. Here --format takes one of: %s",
                      tournament->kind, OPTIONS[OPTION_FORMAT].hints.words);
    if (has_benchmarks && !string_equals(tournament->kind, KIND_GAUNTLET))
        return REFUSE(error, "--benchmark makes a gauntlet, not a %s", tournament->kind);
    if (option_given(arguments, OPTION_ROUNDS) && !tournament_has_rounds(tournament))
        return REFUSE(error, "--rounds is for --format swiss. For a longer %s, raise --pairs",
                      tournament->kind);
    return option_int(arguments, OPTION_ROUNDS, 1, MAX_ROUNDS, &tournament->rounds, error);
}
