#include "cli/setup.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/text.h"
#include "bots/bot.h"
#include "cli/roster.h"
#include "cli/terminal.h"
#include "referee/formats/bracket.h"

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
    CA_FILE_LIMIT_MIB = 16,
    MAX_CONCURRENCY = 100000,
    CHOSEN_SEEDS = 1000000000, /* short enough to type */
};

Tournament setup_defaults(const char *kind) {
    char *directory = getcwd(NULL, 0);
    bool compares = string_equals(kind, KIND_GATE) || string_equals(kind, KIND_DIFF);
    Tournament tournament = {
        .seed = hash_number((uint64_t)clock_calendar(), (uint64_t)getpid()) % CHOSEN_SEEDS,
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

/* Better to hear of a wrong file now than to see every HTTPS bot go absent. */
static bool check_ca_file(const char *path, Error *error) {
    if (!path)
        return true;
    char *text = file_read_text(path, CA_FILE_LIMIT_MIB, error);
    if (text && !strstr(text, "CERTIFICATE-----"))
        error_set(error, ERROR_INPUT, "%s holds no certificate", path);
    if (error->kind)
        error_prefix(error, "--ca-file takes certificates in PEM form");
    free(text);
    return !error->kind;
}

static bool needs_directory(const Entrant *entrant) {
    return !entrant->withdrawn &&
           (address_is_command(entrant->address) || bot_spec_names_a_file(entrant->address));
}

/* No other folder may stand in for a missing one: what has the bot's name there is another program.
 */
static bool check_directory(const Tournament *tournament, Error *error) {
    char *inside = string_format("%s/.", tournament->directory);
    int cause = access(inside, X_OK) == 0 ? 0 : errno;
    free(inside);
    FOR_EACH (const Entrant, entrant, &tournament->entrants)
        if (cause && needs_directory(entrant))
            return REFUSE(error,
                          "%s runs in %s, which cannot be entered: %s. Bring that folder back, or "
                          "say where it is now with --directory",
                          entrant->name, tournament->directory, strerror(cause));
    return true;
}

bool setup_check_paths(const Tournament *tournament, Error *error) {
    return tournament->finished ||
           (check_directory(tournament, error) && check_ca_file(tournament->ca_file, error));
}

bool setup_read_running_order(const Arguments *arguments, Tournament *tournament, Error *error) {
    return setup_read_wait(arguments, OPTION_GRACE, &tournament->grace_ms, error) &&
           setup_read_wait(arguments, OPTION_OUTAGE_WAIT, &tournament->outage_wait_ms, error) &&
           option_int(arguments, OPTION_CONCURRENCY, 1, MAX_CONCURRENCY, &tournament->concurrency,
                      error) &&
           option_int(arguments, OPTION_INSTANCES, 1, MAX_INSTANCES, &tournament->instances,
                      error) &&
           read_path(arguments, OPTION_DIRECTORY, &tournament->directory, error) &&
           read_path(arguments, OPTION_CA_FILE, &tournament->ca_file, error);
}

static bool read_openings(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *source = option_string(arguments, OPTION_OPENINGS, NULL),
               *sizes = option_string(arguments, OPTION_SIZES, NULL);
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
    if (tournament->timeout_ms <= MOST_LIKELY_SECONDS)
        terminal_paragraph(stderr,
                           "Warning: --timeout is in milliseconds, so each reply has %d ms.",
                           tournament->timeout_ms);
    return true;
}

bool setup_read_options(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *seed = option_string(arguments, OPTION_SEED, NULL);
    if (seed && !number_parse_u64(seed, &tournament->seed))
        return REFUSE(error, "--seed takes a whole number from 0 to %llu, not \"%s\"",
                      (unsigned long long)UINT64_MAX, seed);
    tournament->name = string_copy(option_string(arguments, OPTION_NAME, NULL));
    if (tournament->name && !name_check(tournament->name, error)) {
        error_prefix(error, "--name");
        return false;
    }
    if (!read_openings(arguments, tournament, error))
        return false;
    if (!tournament->pairs)
        tournament->pairs = tournament_generates_openings(tournament)
                                ? __builtin_popcount(tournament->sizes)
                                : tournament->openings.count;
    return option_int(arguments, OPTION_PAIRS, 1, MAX_PAIRS, &tournament->pairs, error) &&
           read_timeout(arguments, tournament, error) &&
           setup_read_running_order(arguments, tournament, error);
}

bool setup_read_bots(const Arguments *arguments, Tournament *tournament, Error *error) {
    Lineup lineup = {.entrants = &tournament->entrants,
                     .versions_may_share_a_name = tournament->purpose != PURPOSE_EVENT};
    const char *roster = option_string(arguments, OPTION_ROSTER, NULL);
    bool valid = lineup_add_words(&lineup, arguments->words, arguments->word_count, error) &&
                 (!roster || roster_read(roster, option_given(arguments, OPTION_ALLOW_COMMANDS),
                                         &lineup, error));
    lineup_free(&lineup);
    return valid;
}

bool setup_check_size(const Tournament *tournament, Error *error) {
    if (tournament->entrants.count < 2)
        return REFUSE(error,
                      "a tournament needs at least two bots, as in: kings run reference random");
    long long games = tournament_count_games(tournament);
    return games <= MAX_GAMES ||
           REFUSE(error, "that is %lld games, and the limit is %d. Lower --pairs", games,
                  MAX_GAMES);
}

bool setup_read_format(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *name = option_string(arguments, OPTION_FORMAT, KIND_ROUND_ROBIN);
    if (!tournament_set_kind(tournament, name) || tournament->purpose != PURPOSE_EVENT)
        return REFUSE(error, "\"%s\" is not a format; --format takes one of: %s", name,
                      OPTIONS[OPTION_FORMAT].hints.words);
    return true;
}

bool setup_read_rounds(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!tournament_has_rounds(tournament))
        return !option_given(arguments, OPTION_ROUNDS) ||
               REFUSE(error, "--rounds is for --format swiss. For a longer %s, raise --pairs",
                      tournament->kind);
    tournament->rounds = bracket_rounds(tournament->entrants.count);
    return option_int(arguments, OPTION_ROUNDS, 1, MAX_ROUNDS, &tournament->rounds, error);
}

void setup_show_stored_commands(const Tournament *tournament) {
    int shown = 0;
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        if (entrant->withdrawn || !address_is_command(entrant->address))
            continue;
        if (shown++ == 0)
            terminal_print(stderr, "Running these stored commands in %s:\n", tournament->directory);
        terminal_print(stderr, "  %s=%s\n", entrant->name, entrant->address);
    }
}
