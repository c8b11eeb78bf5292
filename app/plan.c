/*
 * Planning completes a tournament before anything is stored. Its settings are checked, and its
 * entrants are put in order: by lot, by the roster's seeds or by an earlier tournament's ranks.
 */
#include "app/plan.h"

#include "app/enter.h"
#include "base/unicode.h"
#include "db/leaderboard.h"
#include "db/tournaments.h"
#include "referee/formats/bracket.h"

#include <limits.h>

enum { UNRANKED = INT_MAX };

/* Settings. */

static void replace_setting(char **setting, const char *replacement) {
    if (!replacement)
        return;
    free(*setting);
    *setting = string_copy(replacement);
}

static void adjust_terms(const Adjustments *adjustments, Micros start, LeagueTerms *terms) {
    if (adjustments->most_games || adjustments->end.kind) {
        terms->most_games = adjustments->most_games;
        terms->ends_at = moment_after(adjustments->end, start);
    }
    if (adjustments->deadline.kind)
        terms->deadline_at = moment_after(adjustments->deadline, start);
    if (adjustments->sets_rest)
        terms->rest_ms = adjustments->rest_ms;
}

bool terms_check(const Tournament *tournament, Error *error) {
    const LeagueTerms *terms = &tournament->terms;
    bool has_terms = terms->most_games || terms->ends_at || terms->deadline_at || terms->rest_ms;
    if (has_terms && !tournament_is_league(tournament))
        return REFUSE_FOR(error, CAUSE_NOT_A_LEAGUE, "are for a league, and this is a %s",
                          tournament->kind);
    if (tournament->holds_rounds && !tournament_has_bracket(tournament) &&
        !tournament_needs_host(tournament))
        return REFUSE_FOR(error, CAUSE_NOT_A_KNOCKOUT, "is for a knockout, and this is a %s",
                          tournament->kind);
    if (!tournament->id && terms->ends_at && terms->ends_at < clock_calendar() - SECONDS(1))
        return REFUSE(error, "the league would end at %s, which is in the past",
                      clock_iso(terms->ends_at).text);
    if (!tournament->id && terms->deadline_at && terms->deadline_at < clock_calendar() - SECONDS(1))
        return REFUSE(error, "the deadline, %s, is in the past",
                      clock_iso(terms->deadline_at).text);
    if (terms->ends_at && terms->deadline_at > terms->ends_at && !tournament->id)
        return REFUSE(error, "the deadline, %s, comes after the league's end",
                      clock_iso(terms->deadline_at).text);
    return true;
}

void adjustments_apply(const Adjustments *adjustments, Tournament *tournament) {
    if (adjustments->grace_ms != AS_BEFORE)
        tournament->grace_ms = adjustments->grace_ms;
    if (adjustments->outage_wait_ms != AS_BEFORE)
        tournament->outage_wait_ms = adjustments->outage_wait_ms;
    if (adjustments->concurrency != AS_BEFORE)
        tournament->concurrency = adjustments->concurrency;
    if (adjustments->instances != AS_BEFORE)
        tournament->instances = adjustments->instances;
    tournament->keeps_going |= adjustments->keeps_going;
    tournament->holds_rounds |= adjustments->holds_rounds;
    replace_setting(&tournament->directory, adjustments->directory);
    replace_setting(&tournament->ca_file, adjustments->ca_file);
    adjust_terms(adjustments, tournament->created_at ? tournament->created_at : clock_calendar(),
                 &tournament->terms);
}

void adjustments_free(Adjustments *adjustments) {
    free(adjustments->directory);
    free(adjustments->ca_file);
}

/* Seeding. */

static bool load_ranks(const Session *session, const char *name, Leaderboard *earlier,
                       Error *error) {
    Store *store = store_open(session->options.database, STORE_READ, error);
    int64_t id = 0;
    if (store && tournaments_find(store, name, &id, error))
        leaderboard_of_tournament(store, id, earlier, error);
    /* A ladder has no end of its own, so its ranks stand once its host has stopped. */
    bool is_hosted = !error->kind && tournament_needs_host(&earlier->tournament);
    if (is_hosted && !earlier->tournament.finished && store_tournament_is_running(store, id))
        error_set(
            error, ERROR_INPUT,
            "%s is still being hosted, so its ranks may yet change. Close it or stop it first",
            earlier->tournament.name);
    store_close(store);
    if (!error->kind && !is_hosted && !earlier->tournament.finished) {
        error_because(error, ERROR_INPUT, CAUSE_UNFINISHED,
                      "%s is not finished, so its ranks may yet change. Finish it with ",
                      earlier->tournament.name);
        error->subject = string_copy(earlier->tournament.name);
    }
    return !error->kind;
}

/* A benchmark may have played in the earlier tournament too, and is then no student. But a student
 * who only shares its name must not go without a grade. */
static bool is_benchmark(const Tournament *tournament, const Entrant *entrant, Error *error) {
    for (int i = 0; i < tournament->benchmarks; i++) {
        const Entrant *benchmark = &tournament->entrants.items[i];
        if (!name_equals(benchmark->name, entrant->name))
            continue;
        if (!string_equals(benchmark->address, entrant->address))
            error_because(error, ERROR_INPUT, CAUSE_BENCHMARK_NAME,
                          "a student and a benchmark both have the name \"%s\"", entrant->name);
        return true;
    }
    return false;
}

static bool is_out(const Leaderboard *ranks, int number) {
    FOR_EACH (const Standing, row, &ranks->standings.rows)
        if (row->number == number)
            return leaderboard_is_out(ranks, row);
    return false;
}

/* A student who cannot be reached is entered with no address, and so still has a row of grades. */
static void inherit_entrant(const Session *session, const Entrant *entrant,
                            Tournament *tournament) {
    bool is_cut_off = address_is_relayed(entrant->address) && !session->relays;
    bool is_student = tournament->benchmarks > 0;
    if (entrant->withdrawn && is_student)
        session_tell(session, (Notice){0}, "Warning: %s gets no grade, because it %s.",
                     entrant->name, entrant->disqualified ? "is disqualified" : "withdrew");
    if (entrant->withdrawn)
        return;
    if (is_cut_off)
        session_tell(session, (Notice){0},
                     "Warning: %s gets no games, because it plays through a relay, which only its "
                     "hosted event can reach.",
                     entrant->name);
    if (*entrant->address && !is_cut_off)
        LIST_PUSH(&tournament->entrants, entrant_copy(entrant));
    else if (is_student)
        LIST_PUSH(&tournament->entrants,
                  (Entrant){string_copy(entrant->name), .address = string_copy("")});
}

/* A team that is out of a ladder goes on to no other tournament, but is still graded. */
static void inherit_entrants(const Session *session, const Leaderboard *ranks, RunRequest *request,
                             Error *error) {
    const Tournament *earlier = &ranks->tournament;
    Tournament *tournament = &request->tournament;
    for (int i = earlier->benchmarks; i < earlier->entrants.count; i++) {
        const Entrant *entrant = &earlier->entrants.items[i];
        if (!tournament->benchmarks && is_out(ranks, i))
            continue;
        if (!is_benchmark(tournament, entrant, error))
            inherit_entrant(session, entrant, tournament);
    }
    /* Bots that were slow to start there will be so here. */
    tournament->grace_ms = GREATER(tournament->grace_ms, earlier->grace_ms);
    replace_setting(&tournament->directory, earlier->directory);
    replace_setting(&tournament->ca_file, earlier->ca_file);
    replace_setting(&tournament->allowed_networks, earlier->allowed_networks);
    adjustments_apply(&request->adjustments, tournament);
}

static void inherit_timeout(const Session *session, const Tournament *earlier,
                            Tournament *tournament) {
    if (tournament->timeout_ms != earlier->timeout_ms)
        session_tell(session, (Notice){.cause = CAUSE_KEPT_TIMEOUT, .rest = "."},
                     "Each reply has %d ms, as in %s", earlier->timeout_ms, earlier->name);
    tournament->timeout_ms = earlier->timeout_ms;
}

static int rank_of(const Leaderboard *earlier, const char *name) {
    int number = tournament_find(&earlier->tournament, name);
    FOR_EACH (const Standing, row, &earlier->standings.rows)
        if (row->number == number && !row->withdrawn)
            return row->rank;
    return UNRANKED;
}

/* Sorts the entrants, and their ranks with them. An insertion sort is stable, so those who share a
 * rank stay in the order of the lot. It leaves the first `fixed` in place. */
static void order_by_rank(Entrants *entrants, int fixed, int *ranks) {
    for (int i = fixed; i < entrants->count; i++) {
        Entrant entrant = entrants->items[i];
        int rank = ranks[i], place = i;
        for (; place > fixed && ranks[place - 1] > rank; place--) {
            entrants->items[place] = entrants->items[place - 1];
            ranks[place] = ranks[place - 1];
        }
        entrants->items[place] = entrant;
        ranks[place] = rank;
    }
}

/* Benchmarks stay, and do not count toward the top. */
static bool keep_top(const Session *session, RunRequest *request, const int *ranks, Error *error) {
    Entrants *entrants = &request->tournament.entrants;
    int benchmarks = request->tournament.benchmarks, top = benchmarks + request->top;
    if (top > entrants->count && !request->top_may_be_fewer)
        return REFUSE_FOR(error, CAUSE_BAD_TOP, "%d asks for more than the %d bots that there are",
                          request->top, entrants->count - benchmarks);
    if (request->top == 0 || top >= entrants->count)
        return true;
    const char *last = entrants->items[top - 1].name, *next = entrants->items[top].name;
    if (ranks[top - 1] == UNRANKED)
        session_tell(session, (Notice){0},
                     "%s and %s have no rank; the lot gives the last place to %s.", last, next,
                     last);
    else if (ranks[top - 1] == ranks[top])
        session_tell(session, (Notice){0},
                     "%s and %s share rank %d; the lot gives the last place to %s.", last, next,
                     ranks[top], last);
    while (entrants->count > top)
        entrant_free(&entrants->items[--entrants->count]);
    return true;
}

static bool seed_by_rank(const Session *session, RunRequest *request, Error *error) {
    Tournament *tournament = &request->tournament;
    Leaderboard earlier = {0};
    if (load_ranks(session, request->from, &earlier, error)) {
        bool inherits = tournament->entrants.count == tournament->benchmarks;
        if (inherits)
            inherit_entrants(session, &earlier, request, error);
        if (request->takes_timeout)
            inherit_timeout(session, &earlier.tournament, tournament);
        int fixed = inherits ? tournament->benchmarks : tournament_fixed_entrants(tournament);
        int *ranks = NEW_ARRAY(int, tournament->entrants.count);
        tournament_draw_lots(tournament, fixed);
        for (int i = fixed; i < tournament->entrants.count; i++)
            ranks[i] = rank_of(&earlier, tournament->entrants.items[i].name);
        order_by_rank(&tournament->entrants, fixed, ranks);
        if (!error->kind && keep_top(session, request, ranks, error) && inherits)
            session_show_commands(session, tournament);
        free(ranks);
    }
    leaderboard_free(&earlier);
    return !error->kind;
}

/* By lot, except that a bracket follows the seeds that the roster gives. */
static void seed_by_roster(Tournament *tournament) {
    Entrants *entrants = &tournament->entrants;
    tournament_draw_lots(tournament, tournament_fixed_entrants(tournament));
    if (!tournament_has_bracket(tournament))
        return;
    int *ranks = NEW_ARRAY(int, entrants->count);
    for (int i = 0; i < entrants->count; i++)
        ranks[i] = entrants->items[i].seeding ? entrants->items[i].seeding : UNRANKED;
    order_by_rank(entrants, 0, ranks);
    free(ranks);
}

void plan_warn_of_lots(const Session *session, const Tournament *tournament, const char *from) {
    const Entrant *entrants = tournament->entrants.items;
    int count = tournament->entrants.count, unseeded = 0, level = 0;
    if (!tournament_has_bracket(tournament))
        return;
    for (int i = 0; i < count; i++) {
        unseeded += !entrants[i].seeding;
        if (!level && i > 0 && entrants[i].seeding &&
            entrants[i].seeding == entrants[i - 1].seeding)
            level = i;
    }
    if (from) {
        if (unseeded < count)
            session_tell(
                session, (Notice){0},
                "Warning: the ranks of %s seed the bracket, and the roster's seeds do not.", from);
        return;
    }
    if (unseeded == count)
        session_tell(session, (Notice){.cause = CAUSE_SEEDED_BY_LOT},
                     "Warning: the bracket is seeded by lot, so the best bots may meet early, and "
                     "the lot settles a tie that stays level.");
    else if (unseeded > 1)
        session_tell(session, (Notice){0},
                     "Warning: %d bots have no seed, so they come last, in an order drawn by lot.",
                     unseeded);
    if (level)
        session_tell(
            session, (Notice){0},
            "Warning: %s and %s both have seed %d. Bots with the same seed are ordered by lot.",
            entrants[level - 1].name, entrants[level].name, entrants[level].seeding);
}

/* The plan. */

static bool check_shardable(const Tournament *tournament, Error *error) {
    if (tournament_draws_from_results(tournament) || tournament_is_league(tournament))
        return REFUSE(error,
                      "a %s draws its pairings from results, so it cannot be sharded. A "
                      "round-robin or a gauntlet can",
                      tournament->kind);
    FOR_EACH (const Entrant, entrant, &tournament->entrants)
        if (string_after(entrant->address, "http"))
            return REFUSE_FOR(error, CAUSE_SHARD_NEEDS_COMMANDS,
                              "%s is given by URL, and shards would share it", entrant->name);
    return true;
}

bool plan_check_not_hosted(const Tournament *tournament, Error *error) {
    if (!tournament_needs_host(tournament))
        return true;
    error_because(error, ERROR_INPUT, CAUSE_HOSTED, "in this %s the teams serve themselves",
                  tournament->kind);
    error->subject = string_copy(tournament->name ? tournament->name : "NAME");
    return false;
}

bool plan_event(Session *session, RunRequest *request, Error *error) {
    Tournament *tournament = &request->tournament;
    if (!plan_check_not_hosted(tournament, error) || !terms_check(tournament, error))
        return false;
    if (!request->from)
        seed_by_roster(tournament);
    else if (!seed_by_rank(session, request, error))
        return false;
    if (tournament_has_rounds(tournament) && !tournament->rounds)
        tournament->rounds = bracket_rounds(tournament->entrants.count);
    if (!enter_check_size(tournament, error))
        return false;
    if (tournament->third_place && tournament->entrants.count < FEWEST_FOR_THIRD_PLACE) {
        if (!request->top_may_be_fewer)
            return REFUSE(error, "a match for third place needs at least four bots");
        tournament->third_place = false;
    }
    return !tournament->shard || check_shardable(tournament, error);
}
