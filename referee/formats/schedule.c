#include "referee/formats/schedule.h"

#include "base/hash.h"
#include "referee/formats/format.h"
#include "referee/formats/shard.h"

#include <limits.h>

enum { NO_MATCH = INT_MAX };

static size_t home_slot(const Schedule *schedule, int a, int b, int round) {
    uint64_t players = (uint64_t)(uint16_t)LESSER(a, b) << 16 | (uint16_t)GREATER(a, b);
    return hash_number(players, (uint64_t)tournament_stage(&schedule->tournament, round)) %
           schedule->index_size;
}

static void index_match(Schedule *schedule, int place) {
    const Match *match = &schedule->matches.items[place];
    size_t slot = home_slot(schedule, match->players[0], match->players[1], match->round);
    while (schedule->index[slot])
        slot = (slot + 1) % schedule->index_size;
    schedule->index[slot] = place + 1;
}

/* The fixture's number within the match, or -1 if it is not one of the match's games. */
static int game_number(const Schedule *schedule, const Match *match, Fixture fixture) {
    int swapped = fixture.players[SEAT_FIRST] != match->players[0];
    int game = 2 * (fixture.pair - match->first_pair) + swapped;
    bool belongs = fixture.players[SEAT_FIRST] == match->players[swapped] &&
                   fixture.players[SEAT_SECOND] == match->players[!swapped] &&
                   tournament_stage(&schedule->tournament, fixture.round) ==
                       tournament_stage(&schedule->tournament, match->round);
    return belongs && game >= 0 && game < match->games ? game : -1;
}

static Match *find_match(const Schedule *schedule, Fixture fixture, int *game) {
    if (!schedule->index)
        return NULL;
    size_t slot = home_slot(schedule, fixture.players[0], fixture.players[1], fixture.round);
    for (; schedule->index[slot]; slot = (slot + 1) % schedule->index_size) {
        Match *match = &schedule->matches.items[schedule->index[slot] - 1];
        *game = game_number(schedule, match, fixture);
        if (*game >= 0)
            return match;
    }
    return NULL;
}

static bool is_taken(const Schedule *schedule, const Match *match, int game) {
    int flag = match->first_flag + game;
    return schedule->taken.items[flag / 8] >> flag % 8 & 1;
}

static void set_taken(Schedule *schedule, Match *match, int game, bool taken) {
    int flag = match->first_flag + game;
    if (is_taken(schedule, match, game) != taken)
        schedule->taken.items[flag / 8] ^= (uint8_t)(1 << flag % 8);
    match->cursor = LESSER(match->cursor, game);
    while (match->cursor < match->games && is_taken(schedule, match, match->cursor))
        match->cursor++;
}

Schedule *schedule_new(Tournament *tournament) {
    Schedule *schedule = NEW(Schedule);
    schedule->tournament = *tournament;
    *tournament = (Tournament){0};
    if (schedule->tournament.format->prepare)
        schedule->tournament.format->prepare(schedule);
    if (schedule->tournament.format->pair)
        schedule->tournament.format->pair(schedule);
    return schedule;
}

static void leave_out_other_shards(Schedule *schedule, Match *match) {
    for (int game = 0; game < match->games; game++) {
        if (!shard_has(&schedule->tournament, (match->first_flag + game) / 2)) {
            set_taken(schedule, match, game, true);
            match->elsewhere++;
        }
    }
}

void schedule_add(Schedule *schedule, Match match) {
    if (match.players[1] == NOBODY)
        match.wins[0] = match.cursor = match.games;
    match.first_flag = schedule->flag_count;
    schedule->flag_count += match.games;
    while (8 * schedule->taken.count < schedule->flag_count)
        LIST_PUSH(&schedule->taken, 0);
    if (schedule->tournament.shard)
        leave_out_other_shards(schedule, &match);
    LIST_PUSH(&schedule->matches, match);
    int unindexed = schedule->matches.count - 1;
    if (2 * (size_t)schedule->matches.count > schedule->index_size) {
        free(schedule->index);
        schedule->index_size = 4 * (size_t)schedule->matches.count;
        schedule->index = NEW_ARRAY(int, schedule->index_size);
        unindexed = 0;
    }
    while (unindexed < schedule->matches.count)
        index_match(schedule, unindexed++);
}

void schedule_draw(Schedule *schedule) {
    if (schedule->tournament.format->draw)
        schedule->tournament.format->draw(schedule);
}

int schedule_expected_games(const Schedule *schedule) {
    const Format *format = schedule->tournament.format;
    int64_t usual = format->draw ? format->count_games(&schedule->tournament) : 0;
    if (!format->eliminates)
        return (int)GREATER(schedule->total, usual);
    /* A tie that has been drawn may be longer or shorter than the usual, but the rest still come.
     */
    FOR_EACH (const Match, match, &schedule->matches)
        if (match->players[1] != NOBODY && match->first_pair == 0)
            usual -= match->games;
    return schedule->total + (int)GREATER(usual, 0);
}

Match match_new(const Tournament *tournament, int a, int b, int round) {
    return (Match){.players = {(int16_t)a, (int16_t)b},
                   .round = (int16_t)round,
                   .games = 2 * tournament->pairs};
}

bool pairing_is_called_off(const Tournament *tournament, int a, int b) {
    const Entrant *one = &tournament->entrants.items[a], *other = &tournament->entrants.items[b];
    return (one->withdrawn && other->withdrawn) || one->disqualified || other->disqualified;
}

bool match_is_bye_for(const Tournament *tournament, const Match *match, int side) {
    int opponent = match->players[!side];
    return match->players[side] != NOBODY &&
           (opponent == NOBODY || tournament->entrants.items[opponent].disqualified);
}

int match_games_left(const Tournament *tournament, const Match *match) {
    if (match->players[1] == NOBODY ||
        pairing_is_called_off(tournament, match->players[0], match->players[1]))
        return 0;
    return match->games - match->elsewhere - match->wins[0] - match->wins[1];
}

void schedule_open(Schedule *schedule) {
    int entrants = schedule->tournament.entrants.count;
    schedule->due_of = NEW_ARRAY(int, entrants);
    schedule->keeps_order = NEW_ARRAY(bool, entrants);
    schedule->first_match_of = NEW_ARRAY(int, entrants);
    for (int player = 0; player < entrants; player++)
        schedule->first_match_of[player] = NO_MATCH;
    for (int place = schedule->matches.count - 1; place >= 0; place--) {
        Match *match = &schedule->matches.items[place];
        int left = match_games_left(&schedule->tournament, match);
        schedule->due += left;
        if (match->players[1] != NOBODY)
            schedule->total += left + match->wins[0] + match->wins[1];
        for (int side = 0; side < 2 && left > 0; side++) {
            int player = match->players[side];
            schedule->due_of[player] += left;
            match->next[side] = schedule->first_match_of[player];
            schedule->first_match_of[player] = place;
        }
    }
}

static bool would_jump_the_queue(const Schedule *schedule, int player, int place) {
    for (int at = schedule->first_match_of[player]; schedule->keeps_order[player] && at < place;) {
        const Match *earlier = &schedule->matches.items[at];
        if (earlier->cursor < earlier->games)
            return true;
        at = earlier->next[earlier->players[1] == player];
    }
    return false;
}

/* The player's first playable match before `bound`, or `bound`. Unlinks finished ones on the way.
 */
static int first_playable(Schedule *schedule, int player, const bool *ready, int bound) {
    for (int *link = &schedule->first_match_of[player]; *link < bound;) {
        Match *match = &schedule->matches.items[*link];
        int side = match->players[1] == player;
        if (match->wins[0] + match->wins[1] + match->elsewhere == match->games)
            *link = match->next[side];
        else if (match->cursor < match->games && ready[match->players[!side]] &&
                 !would_jump_the_queue(schedule, player, *link) &&
                 !would_jump_the_queue(schedule, match->players[!side], *link))
            return *link;
        else
            link = &match->next[side];
    }
    return bound;
}

static bool take_from(Schedule *schedule, int place, Fixture *fixture) {
    if (place == NO_MATCH)
        return false;
    Match *match = &schedule->matches.items[place];
    int game = match->cursor, swapped = game % 2;
    *fixture = (Fixture){{match->players[swapped], match->players[!swapped]},
                         match->round,
                         match->first_pair + game / 2};
    set_taken(schedule, match, game, true);
    return true;
}

bool schedule_take(Schedule *schedule, const bool *ready, Fixture *fixture) {
    int earliest = NO_MATCH;
    for (int player = 0; player < schedule->tournament.entrants.count; player++)
        if (ready[player])
            earliest = first_playable(schedule, player, ready, earliest);
    return take_from(schedule, earliest, fixture);
}

bool schedule_take_of(Schedule *schedule, int player, const bool *ready, Fixture *fixture) {
    return take_from(schedule, first_playable(schedule, player, ready, NO_MATCH), fixture);
}

bool schedule_has(const Schedule *schedule, Fixture fixture) {
    return find_match(schedule, fixture, &(int){0}) != NULL;
}

bool schedule_claim(Schedule *schedule, Fixture fixture) {
    int game;
    Match *match = find_match(schedule, fixture, &game);
    if (!match || is_taken(schedule, match, game) ||
        match_games_left(&schedule->tournament, match) == 0)
        return false;
    set_taken(schedule, match, game, true);
    return true;
}

void schedule_put_back(Schedule *schedule, Fixture fixture) {
    int game;
    Match *match = find_match(schedule, fixture, &game);
    if (match)
        set_taken(schedule, match, game, false);
}

void schedule_void(Schedule *schedule, Fixture fixture) {
    schedule_put_back(schedule, fixture);
    LIST_PUSH(&schedule->voided, fixture);
}

int schedule_times_voided(const Schedule *schedule, Fixture fixture) {
    const Tournament *tournament = &schedule->tournament;
    int times = 0;
    FOR_EACH (const Fixture, other, &schedule->voided)
        times += other->pair == fixture.pair &&
                 other->players[SEAT_FIRST] == fixture.players[SEAT_FIRST] &&
                 other->players[SEAT_SECOND] == fixture.players[SEAT_SECOND] &&
                 tournament_stage(tournament, other->round) ==
                     tournament_stage(tournament, fixture.round);
    return times;
}

bool schedule_record(Schedule *schedule, Fixture fixture, Seat winner) {
    int game;
    Match *match = find_match(schedule, fixture, &game);
    if (!match)
        return false;
    if (schedule->due_of && match_games_left(&schedule->tournament, match) > 0) {
        schedule->due--;
        schedule->due_of[match->players[0]]--;
        schedule->due_of[match->players[1]]--;
    }
    set_taken(schedule, match, game, true);
    match->wins[fixture.players[winner] == match->players[1]]++;
    return match_games_left(&schedule->tournament, match) == 0;
}

void schedule_free(Schedule *schedule) {
    if (!schedule)
        return;
    tournament_free(&schedule->tournament);
    free(schedule->matches.items);
    free(schedule->due_of);
    free(schedule->keeps_order);
    free(schedule->first_match_of);
    free(schedule->taken.items);
    free(schedule->voided.items);
    free(schedule->index);
    free(schedule);
}
