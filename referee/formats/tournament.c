#include "referee/formats/tournament.h"

#include "base/hash.h"
#include "base/names.h"
#include "referee/formats/format.h"

#include <string.h>

bool tournament_is_casual(const Tournament *tournament) {
    return tournament->purpose == PURPOSE_CASUAL || tournament->purpose == PURPOSE_DIFF;
}

bool tournament_allows_forfeits(const Tournament *tournament) {
    return tournament->purpose == PURPOSE_EVENT || tournament->purpose == PURPOSE_CASUAL;
}

bool tournament_draws_from_results(const Tournament *tournament) {
    return tournament->format->draw != NULL;
}

bool tournament_is_hosted(const Tournament *tournament) {
    return tournament->format->is_hosted;
}

bool tournament_needs_host(const Tournament *tournament) {
    return tournament_is_league(tournament) ? tournament->has_join_code
                                            : tournament_is_hosted(tournament);
}

bool tournament_is_league(const Tournament *tournament) {
    return tournament->format->ranking == RANK_AS_LEAGUE;
}

bool tournament_has_bracket(const Tournament *tournament) {
    return tournament->format->eliminates;
}

bool tournament_ranks_by_points(const Tournament *tournament) {
    Ranking ranking = tournament_ranking(tournament);
    return !tournament_has_bracket(tournament) && ranking != RANK_BY_ELO;
}

bool tournament_has_rounds(const Tournament *tournament) {
    return tournament->format->has_rounds;
}

int tournament_fixed_entrants(const Tournament *tournament) {
    return GREATER(tournament->format->fixed_entrants, tournament->benchmarks);
}

Ranking tournament_ranking(const Tournament *tournament) {
    return tournament->format->ranking;
}

int tournament_count_rounds(const Tournament *tournament) {
    return tournament_is_hosted(tournament) ? 0 : tournament->format->count_rounds(tournament);
}

int64_t tournament_count_games(const Tournament *tournament) {
    return tournament_is_hosted(tournament) ? 0 : tournament->format->count_games(tournament);
}

int tournament_stage(const Tournament *tournament, int round) {
    return tournament_draws_from_results(tournament) ? round : 0;
}

bool tournament_generates_openings(const Tournament *tournament) {
    return string_equals(tournament->opening_source, OPENINGS_CORNERS) ||
           string_equals(tournament->opening_source, OPENINGS_RANDOM);
}

void tournament_generate_openings(Tournament *tournament) {
    if (string_equals(tournament->opening_source, OPENINGS_CORNERS))
        tournament->openings = openings_corners(tournament->sizes);
    else if (string_equals(tournament->opening_source, OPENINGS_RANDOM))
        tournament->openings = openings_random(tournament->sizes, tournament->seed);
}

typedef struct {
    uint64_t number;
    Entrant entrant;
} Lot;

static int by_lot(const void *left, const void *right) {
    const Lot *a = left, *b = right;
    return a->number != b->number ? COMPARE(a->number, b->number)
                                  : strcmp(a->entrant.name, b->entrant.name);
}

uint64_t tournament_lot(const Tournament *tournament, int number) {
    return hash_string(tournament->seed, tournament->entrants.items[number].name);
}

void tournament_draw_lots(Tournament *tournament, int first) {
    if (tournament->entrants.count <= first)
        return;
    Entrant *entrants = tournament->entrants.items + first;
    int count = tournament->entrants.count - first;
    Lot *lots = NEW_ARRAY(Lot, count);
    for (int i = 0; i < count; i++)
        lots[i] = (Lot){tournament_lot(tournament, first + i), entrants[i]};
    memory_sort(lots, count, sizeof *lots, by_lot);
    for (int i = 0; i < count; i++)
        entrants[i] = lots[i].entrant;
    free(lots);
}

int tournament_find(const Tournament *tournament, const char *name) {
    for (int i = 0; i < tournament->entrants.count; i++)
        if (name_equals(tournament->entrants.items[i].name, name))
            return i;
    return NOBODY;
}

Opening tournament_opening(const Tournament *tournament, int pair) {
    return openings_at(&tournament->openings, pair);
}

GameRecord tournament_deal(const Tournament *tournament, Fixture fixture) {
    Line line = openings_line(&tournament->openings, fixture.pair);
    GameRecord record = record_from_line(line);
    record.fixture = fixture;
    record.margin_ms = tournament->margin_ms;
    uint64_t hash = hash_number(tournament->seed, (uint64_t)fixture.pair);
    /* A student's name is left out, so that every student has the same luck. */
    for (int seat = 0; seat < SEATS; seat++)
        if (!tournament->benchmarks || fixture.players[seat] < tournament->benchmarks)
            hash = hash_string(hash, tournament->entrants.items[fixture.players[seat]].name);
    if (tournament->format->seeds_by_opening)
        hash = hash_number(tournament->seed, line_code(line));
    for (int seat = 0; seat < SEATS; seat++) {
        const Entrant *entrant = &tournament->entrants.items[fixture.players[seat]];
        /* 31 bits, so that every language reads it as a plain integer. */
        uint32_t derived = (uint32_t)(hash_number(hash, (uint64_t)seat) >> 33);
        record.seeds[seat] = entrant->seed_is_fixed ? entrant->fixed_seed : derived;
        record.versions[seat] = string_copy(entrant->version);
    }
    return record;
}

bool tournament_check_played(const Tournament *tournament, const GameRecord *record, Error *error) {
    if (!record->is_declined)
        return true;
    int number = record->fixture.players[seat_other(record->winner)];
    return FAIL(
        error, ERROR_SYSTEM,
        "%s cannot start from a position, so it was not sent one. To take them, it must add "
        "\"positions\": true to its reply to /ping, and mark as visited the squares that "
        "/start lists in v, as in /start?y=3|3&o=7|7&g=8&v=1|1,2|2,8|8",
        tournament->entrants.items[number].name);
}

void tournament_free(Tournament *tournament) {
    free(tournament->name);
    free(tournament->opening_source);
    openings_free(&tournament->openings);
    free(tournament->directory);
    free(tournament->ca_file);
    free(tournament->allowed_networks);
    entrants_free(&tournament->entrants);
    *tournament = (Tournament){0};
}

char *entrant_word(const Entrant *entrant) {
    char *label = name_with_version(entrant->name, entrant->version);
    char *word = string_format("%s=%s", label, entrant->address);
    free(label);
    return word;
}

Entrant entrant_copy(const Entrant *entrant) {
    return (Entrant){.name = string_copy(entrant->name),
                     .version = string_copy(entrant->version),
                     .address = string_copy(entrant->address),
                     .server = string_copy(entrant->server),
                     .is_unnamed = entrant->is_unnamed};
}

void entrant_free(Entrant *entrant) {
    free(entrant->name);
    free(entrant->lineage);
    free(entrant->version);
    free(entrant->address);
    free(entrant->server);
    *entrant = (Entrant){0};
}

void entrants_free(Entrants *entrants) {
    FOR_EACH (Entrant, entrant, entrants)
        entrant_free(entrant);
    free(entrants->items);
    *entrants = (Entrants){0};
}
