/*
 * An event is first planned. It is then stored, unless a stored tournament takes its place, and
 * played. What is due always follows from what is stored, so resuming is the same path with the
 * planning left out.
 */
#include "app/run.h"

#include "app/ladder_play.h"
#include "app/rule.h"
#include "base/unicode.h"
#include "db/grades.h"
#include "db/tournaments.h"
#include "referee/formats/shard.h"

/* A stored tournament in place of the new one. */

static bool check_same_shard(const Session *session, const Tournament *stored,
                             const Tournament *asked, Error *error) {
    const char *path = store_path(session->store);
    if (stored->shard != asked->shard)
        return REFUSE_FOR(error, CAUSE_SHARD_NEEDS_OWN_FILE,
                          "%s already holds %s, but not as shard %d", path, asked->name,
                          asked->shard);
    char *difference = shard_difference(stored, asked);
    if (difference)
        error_set(error, ERROR_INPUT, "the shard of %s in %s was begun with another command: %s",
                  asked->name, path, difference);
    free(difference);
    return !error->kind;
}

/* A roster that has been edited since must not seem to have taken effect. */
static void warn_of_changes(const Session *session, const Tournament *stored,
                            const Tournament *asked) {
    /* Numbered as the stored entrants are. tournament_find() would fold every name for each. */
    Names known = {0};
    bool *is_asked = NEW_ARRAY(bool, stored->entrants.count);
    FOR_EACH (const Entrant, entrant, &stored->entrants) {
        char *key = unicode_fold(entrant->name);
        names_add(&known, key);
        free(key);
    }
    FOR_EACH (const Entrant, entrant, &asked->entrants) {
        char *key = unicode_fold(entrant->name);
        int number = names_find(&known, key);
        free(key);
        if (number == NAME_UNKNOWN) {
            session_tell(session, (Notice){.cause = CAUSE_NOT_ENTERED}, "Warning: %s is not in it.",
                         entrant->name);
            continue;
        }
        is_asked[number] = true;
        const char *address = stored->entrants.items[number].address;
        if (!string_equals(address, entrant->address))
            session_tell(session, (Notice){.cause = CAUSE_OTHER_ADDRESS},
                         "Warning: it has %s at %s.", entrant->name, address);
    }
    for (int i = 0; i < stored->entrants.count; i++)
        if (!is_asked[i] && !stored->entrants.items[i].withdrawn)
            session_tell(session, (Notice){.cause = CAUSE_STILL_ENTERED},
                         "Warning: %s is still in it.", stored->entrants.items[i].name);
    free(is_asked);
    names_free(&known);
}

/* As when a game was voided after a later tournament had begun. */
static void warn_of_unfinished(const Session *session, Error *error) {
    Tournament older = {0};
    int64_t id;
    if (!tournaments_find_unfinished(session->store, &id, error) || !id ||
        store_tournament_is_running(session->store, id))
        return;
    if (tournaments_load(session->store, id, &older, error))
        session_tell(session, (Notice){.cause = CAUSE_UNFINISHED, .subject = older.name},
                     "Warning: %s is unfinished, and stays so until: ", older.name);
    tournament_free(&older);
}

/* Loads the one of that name, or else the latest. Its id stays 0 if there is none. */
static bool load_stored(Session *session, const char *name, Tournament *stored, Error *error) {
    int64_t id = 0;
    if (!session_open_store(session, STORE_CREATE, error))
        return false;
    if (name)
        tournaments_find_if_any(session->store, name, &id, error);
    else
        tournaments_find_latest(session->store, &id, error);
    return id ? tournaments_load(session->store, id, stored, error) : !error->kind;
}

/* A shard that is run again keeps the settings given now, which must be as before. */
static void find_same_shard(Session *session, Tournament *asked, Error *error) {
    Tournament stored = {0};
    if (load_stored(session, asked->name, &stored, error) && stored.id &&
        check_same_shard(session, &stored, asked, error))
        asked->id = stored.id;
    tournament_free(&stored);
}

static void find_unfinished(Session *session, Tournament *asked, const Adjustments *adjustments,
                            Error *error) {
    Tournament stored = {0};
    load_stored(session, asked->name, &stored, error);
    bool fits = stored.id && stored.purpose == PURPOSE_EVENT && !tournament_needs_host(&stored) &&
                (asked->name || !stored.finished);
    if (error->kind || !fits) {
        tournament_free(&stored);
        if (!error->kind)
            warn_of_unfinished(session, error);
        return;
    }
    session_tell(session, (Notice){0},
                 stored.finished ? "%s is finished; there is nothing to resume."
                                 : "Resuming %s, with the bots and settings that it has.",
                 stored.name);
    warn_of_changes(session, &stored, asked);
    tournament_free(asked);
    *asked = stored;
    adjustments_apply(adjustments, asked);
    if (!asked->finished)
        session_show_commands(session, asked);
}

/* Playing. */

/* The tournament is new if it has no id. */
static bool play_event(Session *session, Outcome *outcome, Error *error) {
    Tournament *tournament = &outcome->tournament;
    bool is_new = !tournament->id;
    if (!(is_new ? session_create(session, tournament, NULL, error)
                 : session_reopen(session, tournament, error)))
        return false;
    bool is_played = tournament_is_league(tournament)
                         ? league_play_alone(session, tournament, is_new, error)
                         : play_alone(session, tournament, is_new, &(PlayHooks){0}, error);
    return is_played &&
           leaderboard_of_tournament(session->store, tournament->id, &outcome->leaderboard, error);
}

static bool play_latecomers(Session *session, const RunRequest *request, Outcome *outcome,
                            Error *error) {
    Outcome before = *outcome;
    const char *name = before.tournament.name;
    Ruling ruling = {RULING_ADD, name, .entries = request->latecomers};
    RulingOutcome ruled;
    *outcome = (Outcome){0};
    bool is_played = rule(session->store, &ruling, &ruled, error) &&
                     resume(session, &(ResumeRequest){name, request->adjustments}, outcome, error);
    ruling_outcome_free(&ruled);
    outcome_free(&before);
    return is_played;
}

bool run_plan(Session *session, RunRequest *request, Error *error) {
    if (!plan_event(session, request, error))
        return false;
    plan_warn_of_lots(session, &request->tournament, request->from);
    return true;
}

bool run(Session *session, RunRequest *request, Outcome *outcome, Error *error) {
    *outcome = (Outcome){0};
    if (!plan_event(session, request, error))
        return false;
    outcome->tournament = request->tournament;
    request->tournament = (Tournament){0};
    if (outcome->tournament.shard)
        find_same_shard(session, &outcome->tournament, error);
    else if (request->may_resume)
        find_unfinished(session, &outcome->tournament, &request->adjustments, error);
    if (!error->kind && !outcome->tournament.id)
        plan_warn_of_lots(session, &outcome->tournament, request->from);
    if (error->kind || !play_event(session, outcome, error))
        return false;
    return request->latecomers.count == 0 || play_latecomers(session, request, outcome, error);
}

static bool load_to_resume(Session *session, const char *name, Tournament *tournament,
                           Error *error) {
    int64_t id = 0;
    if (!session_open_store(session, STORE_WRITE, error))
        return false;
    if (!name && !tournaments_find_unfinished(session->store, &id, error))
        return false;
    if (!id && !tournaments_find(session->store, name, &id, error))
        return false;
    if (!tournaments_load(session->store, id, tournament, error))
        return false;
    return !tournament_is_casual(tournament) ||
           REFUSE(error, "%s is a casual %s, which is played again, not resumed", tournament->name,
                  tournament->kind);
}

bool resume(Session *session, const ResumeRequest *request, Outcome *outcome, Error *error) {
    *outcome = (Outcome){0};
    Tournament *tournament = &outcome->tournament;
    if (!load_to_resume(session, request->name, tournament, error))
        return false;
    bool is_gate = tournament->purpose == PURPOSE_GATE;
    if (request->must_be_gate && !is_gate)
        return REFUSE_FOR(error, CAUSE_NOT_A_GATE, "%s is a %s", tournament->name,
                          tournament->kind);
    if (request->must_have_benchmarks && !grades_check(tournament, error))
        return false;
    adjustments_apply(&request->adjustments, tournament);
    /* A new end may give a league more to play. */
    tournament->finished &= !request->adjustments.most_games && !request->adjustments.end.kind;
    if (!terms_check(tournament, error) ||
        (!tournament->finished && !plan_check_not_hosted(tournament, error)))
        return false;
    if (tournament->finished && !request->budget.min_pairs && !request->budget.max_pairs)
        session_tell(session, (Notice){0}, "%s is finished; there is nothing to resume%s.",
                     tournament->name, is_gate ? " within its budget" : "");
    else
        session_show_commands(session, tournament);
    if (tournament_needs_host(tournament))
        return leaderboard_of_tournament(session->store, tournament->id, &outcome->leaderboard,
                                         error);
    return is_gate ? gate_resume(session, tournament, request->budget, &outcome->gate, error)
                   : play_event(session, outcome, error);
}

void outcome_free(Outcome *outcome) {
    gate_free(&outcome->gate);
    leaderboard_free(&outcome->leaderboard);
    tournament_free(&outcome->tournament);
}
