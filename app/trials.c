#include "app/trials.h"

#include "bots/catalog.h"
#include "db/teams.h"
#include "db/tournaments.h"
#include "referee/formats/kinds.h"
#include "reports/check.h"

#include <string.h>

struct TeamTrial {
    Activity activity; /* first, so that an Activity pointer is a TeamTrial pointer */
    Session *session;
    Tournament tournament;
    int64_t event;
    int team, seat;
    bool is_check;
    Exams exams;
    PlayResult result;
    void (*ended)(void *context, int team);
    void *context;
};

bool trial_find_strategy(const char *name, Entrant *entrant, Error *error) {
    const Strategy *found = strchr(name, ':') ? NULL : catalog_find(name);
    if (found) {
        *entrant = (Entrant){.name = string_copy(found->name), .address = string_copy(found->name)};
        return true;
    }
    char *names = catalog_names();
    error_set(error, ERROR_INPUT, "no shipped bot is called \"%.100s\"; they are %s", name, names);
    free(names);
    return false;
}

void trial_seat(Tournament *tournament, Entrant own, Seat seat, Entrant other) {
    if (name_equals(own.name, other.name)) {
        char *plain = other.name;
        other.name = string_format("%s#2", plain);
        free(plain);
    }
    LIST_PUSH(&tournament->entrants, seat == SEAT_FIRST ? own : other);
    LIST_PUSH(&tournament->entrants, seat == SEAT_FIRST ? other : own);
}

static void plan(Tournament *tournament, const Tournament *event, const char *kind, SizeSet sizes,
                 uint64_t seed) {
    *tournament = tournament_like(event, kind);
    tournament->seed = seed;
    tournament->grace_ms = 0;
    tournament->sizes = sizes;
    free(tournament->opening_source);
    tournament->opening_source = string_copy(OPENINGS_CORNERS);
    openings_free(&tournament->openings);
    tournament_generate_openings(tournament);
}

bool trial_plan_game(Tournament *tournament, const Tournament *event, int size, Error *error) {
    if (size && (size < MIN_SIZE || size > MAX_SIZE))
        return REFUSE(error, "a board has from %d to %d squares a side", MIN_SIZE, MAX_SIZE);
    plan(tournament, event, KIND_PLAY, size ? (SizeSet)(1 << size) : event->sizes,
         (uint64_t)clock_calendar());
    return true;
}

TeamTrial *trial_new(const Tournament *event, int team, const char *strategy, Seat seat, int size,
                     Error *error) {
    TeamTrial *trial = NEW(TeamTrial);
    *trial = (TeamTrial){
        .event = event->id, .team = team, .seat = strategy ? (int)seat : 0, .is_check = !strategy};
    Tournament *tournament = &trial->tournament;
    const Entrant *own = &event->entrants.items[team];
    Entrant opponent;
    if (!strategy) {
        /* A check plays the same games each time, so that a fix can be seen to work. */
        plan(tournament, event, KIND_CHECK, event->sizes, 0);
        LIST_PUSH(&tournament->entrants, entrant_copy(own));
        check_prepare(tournament, &trial->exams);
    } else if (trial_plan_game(tournament, event, size, error) &&
               trial_find_strategy(strategy, &opponent, error)) {
        trial_seat(tournament, entrant_copy(own), seat, opponent);
    } else {
        trial_free(trial);
        return NULL;
    }
    return trial;
}

bool trial_store(TeamTrial *trial, Store *store, int64_t *id, Error *error) {
    if (!tournaments_create(store, &trial->tournament, NULL, error))
        return false;
    *id = trial->tournament.id;
    store_unlock_tournament(store, *id); /* nothing resumes a casual one */
    return teams_add_trial(store, *id, trial->event, trial->team, trial->seat, error);
}

/* As `kings check` gives it to programs. Caller frees. */
static char *compose_report(const TeamTrial *trial) {
    char *report = NULL;
    FILE *stream = memory_check(open_memstream(&report, &(size_t){0}));
    Tournament alone = trial->tournament;
    alone.entrants.count = 1;
    check_report(&alone, trial->exams.items, (Output){OUTPUT_JSON, stream, stream});
    fclose(stream);
    return report;
}

/* If this cannot be stored, the host will find the database broken too, and say so. */
static void store_ending(void *context, Store *store) {
    TeamTrial *trial = context;
    Error *error = &trial->result.error, failure = {0};
    bool is_complete = !error->kind && !trial->result.was_interrupted;
    char *report = NULL;
    if (trial->is_check && is_complete &&
        check_save_games(store, &trial->tournament, &trial->exams, &failure))
        report = compose_report(trial);
    const char *trouble = is_complete   ? NULL
                          : error->kind ? "it could not be played to its end"
                                        : "the referee was stopped";
    if (!failure.kind)
        teams_end_trial(store, trial->tournament.id, report, trouble, &failure);
    error_clear(&failure);
    free(report);
}

static void finish(void *context) {
    TeamTrial *trial = context;
    /* Only the organizer hears the cause, which may name paths and logs of this machine. */
    if (trial->result.error.kind)
        session_tell(trial->session, (Notice){0}, "%s ended early: %s", trial->tournament.name,
                     trial->result.error.message);
    trial->ended(trial->context, trial->team);
    session_leave(trial->session, &trial->activity);
    trial_free(trial);
}

static void on_played(void *context) {
    TeamTrial *trial = context;
    writer_submit(trial->session->writer, (WriterJob){store_ending, finish, trial});
}

void trial_start(TeamTrial *trial, Session *session, void (*ended)(void *context, int team),
                 void *context) {
    trial->session = session;
    trial->ended = ended;
    trial->context = context;
    session_join(session, &trial->activity);
    PlayHooks hooks = {.ended = on_played, .context = trial};
    if (trial->is_check)
        check_start(session, &trial->tournament, &trial->exams, &hooks, &trial->result);
    else
        play_start(session, &trial->tournament, &hooks, &trial->result);
}

void trial_free(TeamTrial *trial) {
    exams_free(&trial->exams);
    tournament_free(&trial->tournament);
    error_clear(&trial->result.error);
    free(trial);
}
