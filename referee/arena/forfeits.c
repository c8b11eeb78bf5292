/* Games that are decided without being played. */
#include "referee/arena/floor.h"

#include "referee/formats/schedule.h"

enum { NAMES_SHOWN = 10 };

static const Entrant *entrant_of(const Arena *arena, int number) {
    return &arena->schedule->tournament.entrants.items[number];
}

/* Awards the loser's games against everyone in `arena->ready`. Returns how many. */
static int forfeit(Arena *arena, int loser, const char *detail, const Evidence *evidence) {
    int count = 0;
    for (Fixture fixture; arena->bouts.count - arena->playing < MAX_UNSTORED &&
                          schedule_take_of(arena->schedule, loser, arena->ready, &fixture);
         count++) {
        Bout *bout = arena_add_bout(arena, fixture);
        GameRecord *record = &bout->record;
        record->winner = fixture.players[SEAT_FIRST] == loser ? SEAT_SECOND : SEAT_FIRST;
        record->reason = REASON_ABSENT;
        record->by_withdrawal = entrant_of(arena, loser)->withdrawn;
        record->detail = string_copy(detail);
        record->evidence = evidence_copy(evidence);
        record->started_at = record->ended_at = clock_calendar();
        arena_store(arena, bout);
    }
    return count;
}

void forfeit_withdrawn(Arena *arena) {
    for (int loser = 0; loser < arena->players.count; loser++) {
        if (!entrant_of(arena, loser)->withdrawn || arena->schedule->due_of[loser] == 0)
            continue;
        for (int i = 0; i < arena->players.count; i++)
            arena->ready[i] = !entrant_of(arena, i)->withdrawn;
        forfeit(arena, loser, "withdrew", &(Evidence){0});
    }
}

static bool is_awaited(const Arena *arena, int number) {
    return arena->schedule->due_of[number] > 0 && player_is_absent(arena->players.items[number]);
}

static char *name_the_awaited(const Arena *arena) {
    Text names = {0};
    int count = 0;
    for (int i = 0; i < arena->players.count; i++)
        if (is_awaited(arena, i) && ++count <= NAMES_SHOWN)
            text_format(&names, "%s%s", count > 1 ? ", " : "", entrant_of(arena, i)->name);
    if (count > NAMES_SHOWN)
        text_format(&names, " and %d more", count - NAMES_SHOWN);
    return text_take(&names);
}

/* Not so while a bot with games to play is restarting, or finishing a late answer. */
static bool only_absence_holds_us_up(const Arena *arena) {
    for (int i = 0; i < arena->players.count; i++) {
        const Player *player = arena->players.items[i];
        if (arena->schedule->due_of[i] > 0 && !player_is_absent(player) &&
            !player_free_endpoint(player))
            return false;
    }
    return true;
}

/* A bot must be there to win by forfeit, so those not heard from since the grace ended are asked.
 */
static bool winners_are_present(Arena *arena) {
    bool all_heard = true;
    for (int i = 0; i < arena->players.count; i++) {
        Endpoint *endpoint =
            arena->schedule->due_of[i] > 0 ? player_free_endpoint(arena->players.items[i]) : NULL;
        arena->ready[i] = endpoint != NULL;
        if (endpoint && endpoint_is_remote(endpoint) &&
            endpoint->answered_at < arena->grace_ends_at) {
            endpoint_ping(endpoint);
            all_heard = false;
        }
    }
    return all_heard;
}

/* Nobody forfeits on old news: each absent bot is pinged once more when the grace has ended. */
static bool losers_are_absent(Arena *arena) {
    bool all_missed = true;
    for (int i = 0; i < arena->players.count; i++)
        if (is_awaited(arena, i))
            FOR_EACH (Endpoint *, endpoint, &arena->players.items[i]->endpoints)
                all_missed &= endpoint_has_missed(*endpoint, arena->grace_ends_at);
    return all_missed;
}

static int award_games_of(Arena *arena, int loser) {
    const Endpoint *endpoint = arena->players.items[loser]->endpoints.items[0];
    Evidence evidence = evidence_copy(&endpoint->absence_evidence);
    free(evidence.url);
    evidence.url = string_copy(channel_url(endpoint->channel));
    int count = forfeit(arena, loser, endpoint->absence, &evidence);
    evidence_free(&evidence);
    if (count > 0)
        venue_notice(&arena->venue, "%s is still absent, and forfeits %d game%s",
                     entrant_of(arena, loser)->name, count, plural(count));
    return count;
}

static void begin_grace(Arena *arena, const char *names) {
    int grace_ms = arena->schedule->tournament.grace_ms;
    arena->grace_ends_at = venue_now(&arena->venue) + MILLISECONDS(grace_ms);
    venue_notice(&arena->venue, "nothing else is left to play; waiting up to %g s (--grace) for %s",
                 grace_ms / 1000.0, names);
}

static void end_grace(Arena *arena, const char *names) {
    if (!tournament_allows_forfeits(&arena->schedule->tournament)) {
        error_set(&arena->venue.error, ERROR_SYSTEM,
                  "no answer to /ping from %s, so there is nothing to compare. Start it, or raise "
                  "--grace",
                  names);
        return;
    }
    int awarded = 0, due = arena->schedule->due;
    for (int i = 0; i < arena->players.count; i++)
        if (is_awaited(arena, i))
            awarded += award_games_of(arena, i);
    if (awarded == 0)
        error_set(&arena->venue.error, ERROR_SYSTEM,
                  "%d game%s unplayed, because both bots are absent. No answer to /ping from %s",
                  due, due == 1 ? " stays" : "s stay", names);
}

void forfeit_absent(Arena *arena) {
    if (!only_absence_holds_us_up(arena))
        return;
    char *names = name_the_awaited(arena);
    if (!arena->grace_ends_at)
        begin_grace(arena, names);
    if (venue_now(&arena->venue) >= arena->grace_ends_at && losers_are_absent(arena) &&
        winners_are_present(arena))
        end_grace(arena, names);
    free(names);
}
