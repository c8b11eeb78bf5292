/* It is an ordinary tournament, seeded as `--from` would seed it, and played in the host's session.
 */
#include "app/final.h"

#include "app/run.h"
#include "db/ladders.h"
#include "db/tournaments.h"
#include "referee/formats/kinds.h"

#include <string.h>

#define RETRY_INTERVAL SECONDS(5)

/* A benchmark is one of the event's entrants, or else a shipped strategy. */
static void enter_benchmarks(const Ladder *ladder, Tournament *gauntlet) {
    const Tournament *event = &ladder->tournament;
    char *names = string_copy(ladder->final_benchmarks), *rest = names;
    for (const char *name; (name = strsep(&rest, "\n"));) {
        int number = tournament_find(event, name);
        LIST_PUSH(&gauntlet->entrants,
                  number == NOBODY ? (Entrant){string_copy(name), .address = string_copy(name)}
                                   : entrant_copy(&event->entrants.items[number]));
    }
    free(names);
    gauntlet->benchmarks = gauntlet->entrants.count;
    gauntlet->pairs = ladder->final_pairs;
    gauntlet->keeps_going = true;
}

static void create(Final *final, Store *store, Error *error) {
    Ladder ladder;
    if (ladders_load(store, final->event->id, &ladder, error)) {
        RunRequest request = {
            tournament_like(final->event, ladder.final_benchmarks ? KIND_GAUNTLET : KIND_KNOCKOUT),
            {AS_BEFORE, AS_BEFORE, AS_BEFORE, AS_BEFORE},
            final->event->name,
            ladder.finalists,
            .top_may_be_fewer = true};
        request.tournament.third_place = ladder.tournament.third_place;
        request.tournament.holds_rounds = ladder.tournament.holds_rounds;
        request.tournament.name = string_copy(final->name);
        if (ladder.final_benchmarks)
            enter_benchmarks(&ladder, &request.tournament);
        if (run_plan(final->session, &request, error))
            tournaments_create(store, &request.tournament, NULL, error);
        tournament_free(&request.tournament);
    }
    ladder_free(&ladder);
}

static void find_champion(Final *final, Store *store, Error *error) {
    Leaderboard ranks;
    if (leaderboard_of_tournament(store, final->tournament.id, &ranks, error))
        final->champion = bracket_tie(&ranks.bracket, ranks.bracket.rounds, 0)->winner + 1;
    leaderboard_free(&ranks);
}

static void open_final(void *context, Store *store) {
    Final *final = context;
    Error *error = &final->result.error;
    int64_t id = 0;
    final->champion = 0;
    if (tournaments_find_if_any(store, final->name, &id, error) && !id)
        create(final, store, error);
    if (error->kind || !tournaments_find(store, final->name, &id, error))
        return;
    if (store_lock_tournament(store, id, error))
        tournaments_load(store, id, &final->tournament, error);
    if (!error->kind && final->tournament.finished && tournament_has_bracket(&final->tournament))
        find_champion(final, store, error);
}

/* Trouble, such as two finalists who are both absent, does not end the event. We try again. */
static void on_end(void *context) {
    Final *final = context;
    if (final->result.error.kind) {
        session_tell(final->session, (Notice){0}, "%s is held up: %s", final->name,
                     final->result.error.message);
        final->is_settled = false;
        final->retry_at = clock_steady() + RETRY_INTERVAL;
    } else if (!final->tournament.finished) {
        final->is_settled = false; /* to read who has won */
    }
    error_clear(&final->result.error);
    tournament_free(&final->tournament);
    free(final->name);
    final->is_out = false;
}

static void on_opened(void *context) {
    Final *final = context;
    PlayHooks hooks = {.ended = on_end, .context = final, .is_paused = &final->ladder->is_paused};
    if (final->champion && final->champion != final->announced)
        session_tell(final->session, (Notice){0}, "%s is over, and its champion is %s", final->name,
                     final->tournament.entrants.items[final->champion - 1].name);
    final->announced = final->champion;
    if (final->result.error.kind || final->tournament.finished ||
        session_is_interrupted(final->session))
        on_end(final);
    else
        play_start(final->session, &final->tournament, &hooks, &final->result);
}

void final_tend(Final *final) {
    const Ladder *ladder = final->ladder;
    bool is_due =
        ladder->final_name && ladder->open.count == 0 && clock_steady() >= final->retry_at;
    if (!is_due || final->is_out || final->is_settled)
        return;
    final->is_out = final->is_settled = true;
    final->name = string_copy(ladder->final_name);

    writer_submit(final->session->writer, (WriterJob){open_final, on_opened, final});
}
