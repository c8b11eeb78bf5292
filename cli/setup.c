#include "cli/setup.h"

#include "cli/lineup.h"
#include "referee/base/file.h"
#include "referee/base/hash.h"
#include "referee/base/number.h"

#include <math.h>
#include <strings.h>
#include <unistd.h>

enum {
    DEFAULT_GRACE_MS = 60000,
    MAX_GRACE_SECONDS = 86400,
    MAX_TIMEOUT_MS = 3600000,
    MAX_CONCURRENCY = 100000,
    MAX_PAIRS = 10000000,
    CHOSEN_SEEDS = 1000000000, /* short enough to type */
};

Tournament setup_defaults(const Format *format) {
    char *directory = getcwd(NULL, 0);
    return (Tournament){
        .format = format,
        .seed = hash_number((uint64_t)clock_calendar(), (uint64_t)getpid()) % CHOSEN_SEEDS,
        .timeout_ms = DEFAULT_TIMEOUT_MS,
        .grace_ms = DEFAULT_GRACE_MS,
        .instances = 1,
        .sizes = ALL_SIZES,
        .opening_source = string_copy(OPENINGS_CORNERS),
        .directory = directory ? directory : string_copy("."),
    };
}

bool setup_read_running_order(const Arguments *arguments, Tournament *tournament, Error *error) {
    double grace = tournament->grace_ms / 1000.0;
    bool valid =
        option_real(arguments, OPTION_GRACE, 0, MAX_GRACE_SECONDS, &grace, error) &&
        option_int(arguments, OPTION_CONCURRENCY, 1, MAX_CONCURRENCY, &tournament->concurrency,
                   error) &&
        option_int(arguments, OPTION_INSTANCES, 1, MAX_INSTANCES, &tournament->instances, error);
    tournament->grace_ms = (int)lround(1000 * grace);
    return valid;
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
    return !error->kind;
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
           option_int(arguments, OPTION_TIMEOUT, 1, MAX_TIMEOUT_MS, &tournament->timeout_ms,
                      error) &&
           setup_read_running_order(arguments, tournament, error);
}

bool setup_read_bots(const Arguments *arguments, Tournament *tournament, Error *error) {
    Lineup lineup = {.entrants = &tournament->entrants,
                     .versions_may_share_a_name = tournament->format->casual};
    bool valid = lineup_add_words(&lineup, arguments->words, arguments->word_count, error);
    lineup_free(&lineup);
    return valid;
}

bool setup_check_size(const Tournament *tournament, Error *error) {
    if (tournament->entrants.count < 2)
        return REFUSE(error,
                      "a tournament needs at least two bots, as in: kings run reference random");
    long long games = tournament->format->count_games(tournament);
    return games <= MAX_GAMES ||
           REFUSE(error, "that is %lld games, and the limit is %d. Lower --pairs", games,
                  MAX_GAMES);
}
