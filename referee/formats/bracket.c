/*
 * The knockout format. A bracket has no state of its own: it is rebuilt from the matches whenever
 * it is needed, so a resumed or partly voided knockout needs no special case. Ties are stored round
 * by round, and the winners of slots 2k and 2k + 1 meet in slot k of the next round. Each tie is
 * drawn as soon as both of its players are known.
 *
 * If the organizer holds the rounds, only byes and extra pairs are drawn in that way, and starting
 * a round draws its ties. So a held round has no game that could be played or forfeited, and a tie
 * that is struck out with an earlier result is held again.
 *
 * A disqualified entrant loses its latest tie, whatever the score. The ties that it won before that
 * stand, since others have played on from them.
 */
#include "referee/formats/bracket.h"

#include "base/text.h"
#include "referee/formats/format.h"

#include <assert.h>

int bracket_rounds(int entrants) {
    int rounds = 1;
    while (1 << rounds < entrants)
        rounds++;
    return rounds;
}

Tie *bracket_tie(const Bracket *bracket, int round, int slot) {
    assert(round >= 1 && round <= bracket->rounds);
    int lines = 1 << bracket->rounds;
    return &bracket->ties.items[lines - (lines >> (round - 1)) + slot];
}

/* The usual order, 1 8 4 5 2 7 3 6, in which the top seeds meet as late as they can. */
static int seed_on_line(int line, int rounds) {
    int seed = 0;
    for (int depth = 1; depth <= rounds; depth++)
        if (line >> (rounds - depth) & 1)
            seed = (1 << depth) - 1 - seed;
    return seed;
}

const Tie *bracket_third_place(const Bracket *bracket) {
    return bracket->ties.count == 1 << bracket->rounds ? bracket_tie(bracket, bracket->rounds, 1)
                                                       : NULL;
}

static int loser_of(const Tie *tie) {
    return tie->winner == NOBODY ? NOBODY : tie->players[tie->winner == tie->players[0]];
}

static void find_players(const Bracket *bracket, int entrants, Tie *tie) {
    for (int side = 0; side < 2; side++) {
        int line = 2 * tie->slot + side, player;
        if (tie->round == 1)
            player = seed_on_line(line, bracket->rounds);
        else if (tie == bracket_third_place(bracket))
            player = loser_of(bracket_tie(bracket, tie->round - 1, side));
        else
            player = bracket_tie(bracket, tie->round - 1, line)->winner;
        tie->players[side] = player < entrants ? player : NOBODY;
    }
}

static void decide(Tie *tie) {
    if (tie->round == 1 && tie->players[1] == NOBODY) {
        tie->state = TIE_BY_BYE;
        tie->winner = tie->players[0];
    } else if (tie->matches == 0 || tie->games_left > 0) {
        tie->state = tie->matches == 0 ? TIE_WAITING : TIE_PLAYING;
    } else if (tie->wins[0] != tie->wins[1]) {
        tie->state = TIE_BY_SCORE;
        tie->winner = tie->players[tie->wins[1] > tie->wins[0]];
    } else if (tie->matches > MAX_EXTRA_PAIRS) {
        tie->state = TIE_BY_SEED;
        tie->winner = LESSER(tie->players[0], tie->players[1]);
    } else {
        tie->state = TIE_LEVEL;
    }
}

/* Whom the next round was drawn with from this tie, or NOBODY. */
static int who_went_on(const Bracket *bracket, const Tie *tie) {
    if (tie->round == bracket->rounds)
        return NOBODY;
    const Tie *next = bracket_tie(bracket, tie->round + 1, tie->slot / 2);
    return next->matches > 0 ? next->drawn[tie->slot % 2] : NOBODY;
}

static void apply_disqualifications(const Tournament *tournament, const Bracket *bracket,
                                    Tie *tie) {
    if (tie->matches == 0 || tie->players[0] == NOBODY || tie->players[1] == NOBODY)
        return;
    bool is_out[2] = {tournament->entrants.items[tie->players[0]].disqualified,
                      tournament->entrants.items[tie->players[1]].disqualified};
    int went_on = who_went_on(bracket, tie);
    if (is_out[0] && is_out[1]) {
        /* One of them must go on, if only to lose the next tie. But neither gets a title. */
        bool has_gone_on = went_on == tie->players[0] || went_on == tie->players[1];
        int survivor = has_gone_on ? went_on : LESSER(tie->players[0], tie->players[1]);
        tie->winner = tie->round < bracket->rounds ? survivor : NOBODY;
        tie->state = TIE_BY_DISQUALIFICATION;
    } else if (is_out[0] || is_out[1]) {
        int cheat = tie->players[is_out[1]];
        if (tie->winner == cheat && went_on == cheat)
            return;
        tie->winner = tie->players[is_out[0]];
        tie->state = TIE_BY_DISQUALIFICATION;
    }
}

/* NULL if the bracket has no such round or slot. */
static Tie *tie_of(const Bracket *bracket, const Match *match) {
    if (match->round < 1 || match->round > bracket->rounds)
        return NULL;
    int slots = 1 << (bracket->rounds - match->round);
    if (match->slot >= slots + (slots == 1 && bracket_third_place(bracket)))
        return NULL;
    return bracket_tie(bracket, match->round, match->slot);
}

static void count_match(const Tournament *tournament, const Match *match, Tie *tie) {
    tie->matches++;
    tie->drawn[0] = match->players[0];
    tie->drawn[1] = match->players[1];
    tie->wins[0] += match->wins[0];
    tie->wins[1] += match->wins[1];
    tie->games_left += match_games_left(tournament, match);
}

static bool has_third_place(const Tournament *tournament) {
    return tournament->third_place && tournament->entrants.count >= FEWEST_FOR_THIRD_PLACE;
}

Bracket bracket_read(const Tournament *tournament, const Matches *matches) {
    Bracket bracket = {.rounds = bracket_rounds(tournament->entrants.count)};
    for (int round = 1; round <= bracket.rounds; round++)
        for (int slot = 0; slot < 1 << (bracket.rounds - round); slot++)
            LIST_PUSH(&bracket.ties, (Tie){.round = round, .slot = slot, .winner = NOBODY});
    if (has_third_place(tournament))
        LIST_PUSH(&bracket.ties, (Tie){.round = bracket.rounds, .slot = 1, .winner = NOBODY});
    FOR_EACH (const Match, match, matches) {
        Tie *tie = tie_of(&bracket, match);
        if (tie)
            count_match(tournament, match, tie);
    }
    FOR_EACH (Tie, tie, &bracket.ties) {
        find_players(&bracket, tournament->entrants.count, tie);
        decide(tie);
        apply_disqualifications(tournament, &bracket, tie);
    }
    return bracket;
}

/* The match that the tie needs now. False if it is decided, being played or lacks a player. */
static bool next_match(const Tournament *tournament, const Tie *tie, Match *match) {
    *match = match_new(tournament, tie->players[0], tie->players[1], tie->round);
    match->slot = (int16_t)tie->slot;
    if (tie->state == TIE_LEVEL) {
        match->first_pair = tournament->pairs + tie->matches - 1;
        match->games = 2;
        return true;
    }
    bool both_known = tie->players[0] != NOBODY && tie->players[1] != NOBODY;
    return tie->matches == 0 && (both_known || tie->state == TIE_BY_BYE);
}

static bool is_next_match(const Tournament *tournament, const Tie *tie, const Match *match) {
    Match next;
    if (!next_match(tournament, tie, &next))
        return false;
    return match->players[0] == next.players[0] && match->players[1] == next.players[1] &&
           match->first_pair == next.first_pair && match->games == next.games;
}

/* Resets each tie, keeping its players, and checks that each stored match is the one then due. */
const Match *bracket_find_stray(const Tournament *tournament, const Matches *matches) {
    Bracket bracket = bracket_read(tournament, matches);
    FOR_EACH (Tie, tie, &bracket.ties) {
        *tie = (Tie){tie->round, tie->slot, {tie->players[0], tie->players[1]}, .winner = NOBODY};
        decide(tie);
    }
    const Match *stray = NULL;
    FOR_EACH (const Match, match, matches) {
        Tie *tie = tie_of(&bracket, match);
        if (!tie || !is_next_match(tournament, tie, match)) {
            stray = match;
            break;
        }
        count_match(tournament, match, tie);
        decide(tie);
    }
    free(bracket.ties.items);
    return stray;
}

static bool is_held(const Tournament *tournament, const Tie *tie) {
    return tournament->holds_rounds && tie->state == TIE_WAITING;
}

int bracket_held_round(const Tournament *tournament, const Bracket *bracket) {
    int open_round = 0; /* the earliest with a tie that is not decided */
    FOR_EACH (const Tie, tie, &bracket->ties) {
        if (!open_round && tie->state < TIE_BY_BYE)
            open_round = tie->round;
        if (tie->round == open_round && is_held(tournament, tie))
            return open_round;
    }
    return 0;
}

char *bracket_round_name(const Tournament *tournament, int round) {
    static const char *const LAST[] = {"the final", "the semi-finals", "the quarter-finals"};
    size_t later = (size_t)(bracket_rounds(tournament->entrants.count) - round);
    return later < COUNT_OF(LAST) ? string_copy(LAST[later]) : string_format("round %d", round);
}

int schedule_held_round(const Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    if (!tournament->holds_rounds || !tournament_has_bracket(tournament))
        return 0;
    Bracket bracket = bracket_read(tournament, &schedule->matches);
    int round = bracket_held_round(tournament, &bracket);
    free(bracket.ties.items);
    return round;
}

/* `started` is the round that the organizer is starting, or 0. */
static void draw_ties(Schedule *schedule, int started) {
    /* A match that is called off is over as soon as it is drawn, so look again. */
    for (int before = -1; before < schedule->matches.count;) {
        before = schedule->matches.count;
        Bracket bracket = bracket_read(&schedule->tournament, &schedule->matches);
        FOR_EACH (const Tie, tie, &bracket.ties) {
            Match match;
            bool must_wait = is_held(&schedule->tournament, tie) && tie->round != started;
            if (!must_wait && next_match(&schedule->tournament, tie, &match))
                schedule_add(schedule, match);
        }
        free(bracket.ties.items);
    }
}

static void draw_ready_ties(Schedule *schedule) {
    draw_ties(schedule, 0);
}

void schedule_draw_held_round(Schedule *schedule) {
    draw_ties(schedule, schedule_held_round(schedule));
}

/* Adds openings from `source` that are not yet in the list, until it has `wanted`. */
static void add_unused(Openings *openings, const Openings *source, int from, int wanted) {
    for (int i = from; i < source->count && openings->count < wanted; i++) {
        bool is_unused = true;
        Line line = openings_line(source, i);
        for (int used = 0; is_unused && used < openings->count; used++)
            is_unused = line_code(openings_line(openings, used)) != line_code(line);
        if (is_unused)
            openings_add(openings, line);
    }
}

/* Extra pairs take the tournament's own openings while unused ones last, and then random ones. */
static void list_openings(Schedule *schedule) {
    Tournament *tournament = &schedule->tournament;
    Openings listed = {0}, random = openings_random(tournament->sizes, tournament->seed);
    for (int pair = 0; pair < tournament->pairs; pair++)
        openings_add(&listed, openings_line(&tournament->openings, pair));
    add_unused(&listed, &tournament->openings, tournament->pairs,
               tournament->pairs + MAX_EXTRA_PAIRS);
    if (LESSER(tournament->pairs, tournament->openings.count) < random.count)
        add_unused(&listed, &random, 0, tournament->pairs + MAX_EXTRA_PAIRS);
    openings_free(&random);
    openings_free(&tournament->openings);
    tournament->openings = listed;
}

static int count_rounds(const Tournament *tournament) {
    return bracket_rounds(tournament->entrants.count);
}

static int64_t count_games(const Tournament *tournament) {
    int ties = tournament->entrants.count - 1 + has_third_place(tournament);
    return (int64_t)ties * 2 * tournament->pairs;
}

const Format FORMAT_KNOCKOUT = {
    .eliminates = true,
    .prepare = list_openings,
    .draw = draw_ready_ties,
    .count_rounds = count_rounds,
    .count_games = count_games,
};
