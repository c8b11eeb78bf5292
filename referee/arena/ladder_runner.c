/*
 * A challenge comes up when neither team is in another match. Both bots are then pinged. If either
 * is absent the challenge lapses. Otherwise the match begins, and from then on it is played out, or
 * forfeited by a bot that stays away for the grace. Idle bots are pinged now and then too, so that
 * the teams can see whom it is worth challenging.
 */
#include "referee/arena/ladder_runner.h"

#include "referee/arena/remote.h"

#include <assert.h>

#define HEARTBEAT SECONDS(3)

/* What the runner knows of a challenge beyond what is stored. */
typedef struct {
    Micros called_at;     /* when it came up, or 0 */
    Micros grace_ends_at; /* 0 unless a bot is absent from it */
    GameRecord *game;     /* in progress */
    bool awaits_store;
} ChallengeProgress;

struct LadderRunner {
    Source source; /* first, so that a Source pointer is a LadderRunner pointer */
    Pool *pool;
    Ladder ladder;
    const Openings *openings;
    ChallengeProgress *progress;    /* beside ladder.open */
    LIST(PooledBot *) bots;         /* by team */
    bool *is_busy;                  /* scratch, by team */
    Micros rested_at[MAX_ENTRANTS]; /* by team: when its next match may begin */
    LadderSteps steps;
    void (*has_steps)(void *context);
    void *context;
    bool is_stopped;
};

static Micros now(const LadderRunner *runner) {
    return runtime_now(pool_runtime(runner->pool));
}

static const Entrant *team_of(const LadderRunner *runner, int team) {
    return &runner->ladder.tournament.entrants.items[team];
}

static int by_pair(const void *pair, const void *challenge) {
    return COMPARE(*(const int *)pair, ((const Challenge *)challenge)->pair);
}

/* NULL if that challenge is not open. */
static ChallengeProgress *progress_of(const LadderRunner *runner, int pair) {
    const Ladder *ladder = &runner->ladder;
    const Challenge *found =
        ladder->open.count
            ? bsearch(&pair, ladder->open.items, (size_t)ladder->open.count, sizeof *found, by_pair)
            : NULL;
    return found ? &runner->progress[found - ladder->open.items] : NULL;
}

static void store(LadderRunner *runner, LadderStep step) {
    ChallengeProgress *progress = progress_of(runner, step.pair);
    if (progress)
        progress->awaits_store = true;
    LIST_PUSH(&runner->steps, step);
}

/* A bot that has no address, or will not start, is absent without being asked. */
static bool cannot_play(const PooledBot *bot) {
    return !bot || pooled_bot_error(bot);
}

static bool seems_absent(const LadderRunner *runner, int team) {
    const PooledBot *bot = runner->bots.items[team];
    return cannot_play(bot) || pooled_bot_is_absent(bot);
}

static Attendance call_team(const LadderRunner *runner, int team, Micros since) {
    PooledBot *bot = runner->bots.items[team];
    return cannot_play(bot) ? BOT_ABSENT : pooled_bot_call(bot, since);
}

/* Before a match has begun. */

static void call_up(LadderRunner *runner, const Challenge *challenge, ChallengeProgress *progress) {
    if (!progress->called_at)
        progress->called_at = now(runner);
    int present = 0;
    for (int side = 0; side < 2; side++) {
        Attendance attendance = call_team(runner, challenge->players[side], progress->called_at);
        present += attendance == BOT_PRESENT;
        if (attendance == BOT_ABSENT && !pool_doubts_network(runner->pool)) {
            const char *who = side == 0 ? "the challenger's" : "the opponent's";
            store(runner,
                  (LadderStep){STEP_LAPSE, challenge->pair,
                               string_format("%s bot did not answer when the match came up", who)});
            return;
        }
    }
    if (present == 2)
        store(runner, (LadderStep){STEP_BEGIN, challenge->pair});
}

/* After it has. */

static GameRecord *deal(const LadderRunner *runner, const Challenge *challenge, int game) {
    Tournament tournament = runner->ladder.tournament;
    tournament.openings = *runner->openings;
    GameRecord *record = NEW(GameRecord);
    *record = tournament_deal(
        &tournament,
        (Fixture){{challenge->players[game], challenge->players[!game]}, 1, challenge->pair});
    for (int seat = 0; seat < SEATS && runner->ladder.versions; seat++)
        record->version_numbers[seat] = runner->ladder.versions[record->fixture.players[seat]];
    return record;
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    LadderRunner *runner = (LadderRunner *)source;
    ChallengeProgress *progress = progress_of(runner, record->fixture.pair);
    if (progress)
        progress->game = NULL;
    if (progress && state == GAME_OVER) {
        for (int seat = 0; seat < SEATS; seat++)
            runner->rested_at[record->fixture.players[seat]] =
                now(runner) + MILLISECONDS(runner->ladder.tournament.terms.rest_ms);
        progress->grace_ends_at = 0;
        store(runner, (LadderStep){STEP_GAME, record->fixture.pair, .record = record});
        return;
    }
    record_free(record);
    free(record);
}

static void forfeit(LadderRunner *runner, const Challenge *challenge, int game, int loser) {
    const PooledBot *bot = runner->bots.items[loser];
    GameRecord *record = deal(runner, challenge, game);
    if (cannot_play(bot)) {
        record->by_withdrawal = team_of(runner, loser)->withdrawn;
        record_forfeit(record, loser, record->by_withdrawal ? "withdrew" : "it did not start",
                       &(Evidence){0});
    } else {
        const Absence *absence = remote_absence(bot->endpoints.items[0]);
        record_forfeit(record, loser, absence->detail, &absence->evidence);
    }
    store(runner, (LadderStep){STEP_GAME, challenge->pair, .record = record});
}

/* The bot at `side` is absent, and the other seems not to be. */
static void await_absentee(LadderRunner *runner, const Challenge *challenge,
                           ChallengeProgress *progress, int game, int side) {
    int loser = challenge->players[side], winner = challenge->players[!side];
    if (!progress->grace_ends_at)
        progress->grace_ends_at = now(runner) + MILLISECONDS(runner->ladder.tournament.grace_ms);
    if (now(runner) < progress->grace_ends_at || pool_doubts_network(runner->pool))
        return;
    bool loser_is_absent = call_team(runner, loser, progress->grace_ends_at) == BOT_ABSENT;
    bool winner_is_present = call_team(runner, winner, progress->grace_ends_at) == BOT_PRESENT;
    if (loser_is_absent && winner_is_present)
        forfeit(runner, challenge, game, loser);
}

static void start_game(LadderRunner *runner, const Challenge *challenge,
                       ChallengeProgress *progress, int game) {
    const Tournament *tournament = &runner->ladder.tournament;
    Seating seats[SEATS];
    for (int seat = 0; seat < SEATS; seat++) {
        PooledBot *bot = runner->bots.items[challenge->players[seat != game]];
        if (!pooled_bot_free_endpoint(bot) ||
            !pool_has_room_for(runner->pool, &runner->source, bot, tournament->concurrency))
            return;
        seats[seat] = (Seating){bot, .timeout_ms = tournament->timeout_ms};
    }
    progress->game = deal(runner, challenge, game);
    pool_play(runner->pool, &runner->source, progress->game, seats, challenge->times_voided[game]);
}

static void play_on(LadderRunner *runner, const Challenge *challenge, ChallengeProgress *progress) {
    int game = challenge->is_played[0];
    for (int side = 0; side < 2; side++) {
        if (team_of(runner, challenge->players[side])->withdrawn) {
            forfeit(runner, challenge, game, challenge->players[side]);
            return;
        }
    }
    if (seems_absent(runner, challenge->players[0]) || seems_absent(runner, challenge->players[1]))
        await_absentee(runner, challenge, progress, game,
                       seems_absent(runner, challenge->players[1]));
    else
        start_game(runner, challenge, progress, game);
}

/* With both bots gone there is nobody to award it to. It waits for one to come back, without
 * holding up other matches, for as long as the ladder is open and the teams are in it. */
static bool is_deserted(LadderRunner *runner, const Challenge *challenge) {
    int a = challenge->players[0], b = challenge->players[1];
    int withdrawn = team_of(runner, a)->withdrawn + team_of(runner, b)->withdrawn;
    if (withdrawn == 1 || !seems_absent(runner, a) || !seems_absent(runner, b))
        return false;
    if (withdrawn == 2 || runner->ladder.is_closed)
        store(runner, (LadderStep){STEP_LAPSE, challenge->pair,
                                   string_copy("both teams left before the match was over")});
    return true;
}

/* Each advance. */

static void occupy(LadderRunner *runner, const Challenge *challenge) {
    for (int side = 0; side < 2; side++)
        runner->is_busy[challenge->players[side]] = true;
}

static void advance_challenge(LadderRunner *runner, const Challenge *challenge,
                              ChallengeProgress *progress) {
    int a = challenge->players[0], b = challenge->players[1];
    bool must_wait = runner->is_busy[a] || runner->is_busy[b] || pool_is_paused(runner->pool);
    bool may_begin = !runner->ladder.is_paused &&
                     now(runner) >= GREATER(runner->rested_at[a], runner->rested_at[b]);
    if (must_wait || (challenge->has_begun ? is_deserted(runner, challenge) : !may_begin)) {
        progress->called_at = progress->grace_ends_at = 0;
        return;
    }
    occupy(runner, challenge);
    (challenge->has_begun ? play_on : call_up)(runner, challenge, progress);
}

/* Those that are in a game or with the database have their teams already. Then come the matches
 * that have begun, and then the queue. */
static int turn_of(const Challenge *challenge, const ChallengeProgress *progress) {
    return progress->game || progress->awaits_store ? 0 : challenge->has_begun ? 1 : 2;
}

static void advance(Source *source) {
    LadderRunner *runner = (LadderRunner *)source;
    for (int team = 0; team < runner->bots.count; team++)
        runner->is_busy[team] = false;
    for (int turn = 0; turn <= 2; turn++) {
        for (int i = 0; i < runner->ladder.open.count; i++) {
            const Challenge *challenge = &runner->ladder.open.items[i];
            if (turn_of(challenge, &runner->progress[i]) != turn)
                continue;
            if (turn == 0)
                occupy(runner, challenge);
            else
                advance_challenge(runner, challenge, &runner->progress[i]);
        }
    }
    for (int team = 0; team < runner->bots.count; team++) {
        PooledBot *bot = runner->bots.items[team];
        if (bot && runner->is_busy[team])
            bot->is_needed = bot->is_reserved = true;
        else if (!seems_absent(runner, team))
            pooled_bot_call(bot, now(runner) - HEARTBEAT);
    }
    if (runner->steps.count > 0)
        runner->has_steps(runner->context);
}

/* Following the database. */

/* A game in progress goes on with the bot that it has, so that a team cannot escape a loss by
 * moving. */
static void acquire_bots(LadderRunner *runner) {
    const Tournament *tournament = &runner->ladder.tournament;
    while (runner->bots.count < tournament->entrants.count)
        LIST_PUSH(&runner->bots, NULL);
    for (int team = 0; team < runner->bots.count; team++) {
        const Entrant *entrant = team_of(runner, team);
        PooledBot **bot = &runner->bots.items[team];
        bool is_in = !runner->is_stopped && !entrant->withdrawn && *entrant->address;
        if (*bot && !(is_in && pooled_bot_is_for(*bot, entrant))) {
            pool_release(runner->pool, *bot);
            *bot = NULL;
        }
        if (is_in && !*bot)
            *bot = pool_acquire(runner->pool, tournament, team);
    }
    free(runner->is_busy);
    runner->is_busy = NEW_ARRAY(bool, runner->bots.count);
}

void ladder_runner_follow(LadderRunner *runner, Ladder *ladder, const LadderSteps *stored) {
    FOR_EACH (const LadderStep, step, stored)
        if (progress_of(runner, step->pair))
            progress_of(runner, step->pair)->awaits_store = false;
    ChallengeProgress *progress = NEW_ARRAY(ChallengeProgress, ladder->open.count);
    for (int i = 0; i < ladder->open.count; i++) {
        const Challenge *challenge = &ladder->open.items[i];
        const Entrant *teams = ladder->tournament.entrants.items;
        if (progress_of(runner, challenge->pair))
            progress[i] = *progress_of(runner, challenge->pair);
        if (progress[i].game &&
            (teams[challenge->players[0]].withdrawn || teams[challenge->players[1]].withdrawn))
            pool_abort(runner->pool, progress[i].game);
    }
    free(runner->progress);
    ladder_free(&runner->ladder);
    runner->progress = progress;
    runner->ladder = *ladder;
    *ladder = (Ladder){0};
    acquire_bots(runner);
    runtime_wake(pool_runtime(runner->pool));
}

LadderRunner *ladder_runner_open(Pool *pool, Ladder *ladder, const Openings *openings,
                                 void (*has_steps)(void *context), void *context) {
    LadderRunner *runner = NEW(LadderRunner);
    *runner = (LadderRunner){
        .source = {advance, game_ended, .goes_first = true, .forgives_outages = true},
        .pool = pool,
        .openings = openings,
        .has_steps = has_steps,
        .context = context};
    pool_add_source(pool, &runner->source);
    ladder_runner_follow(runner, ladder, &(LadderSteps){0});
    return runner;
}

const Ladder *ladder_runner_ladder(const LadderRunner *runner) {
    return &runner->ladder;
}

PooledBot *ladder_runner_bot(const LadderRunner *runner, int team) {
    return team >= 0 && team < runner->bots.count ? runner->bots.items[team] : NULL;
}

bool ladder_runner_could_play(const LadderRunner *runner, int team) {
    return !seems_absent(runner, team) && pooled_bot_has_started(runner->bots.items[team]);
}

Bulletin ladder_runner_bulletin(const LadderRunner *runner) {
    Bulletin bulletin = pool_bulletin(runner->pool, &runner->source);
    Micros ends_at = runner->ladder.tournament.terms.ends_at;
    if (ends_at)
        bulletin.seconds_left = (double)GREATER(ends_at - clock_calendar(), 0) / SECONDS(1);
    return bulletin;
}

LadderSteps ladder_runner_take_steps(LadderRunner *runner) {
    LadderSteps steps = runner->steps;
    runner->steps = (LadderSteps){0};
    return steps;
}

void ladder_runner_stop(LadderRunner *runner, RefereeState why) {
    if (runner->is_stopped)
        return;
    runner->is_stopped = true;
    pool_remove_source(runner->pool, &runner->source, why);
    acquire_bots(runner);
}

void ladder_runner_free(LadderRunner *runner) {
    assert(runner->is_stopped);
    ladder_steps_free(&runner->steps);
    ladder_free(&runner->ladder);
    free(runner->progress);
    free(runner->bots.items);
    free(runner->is_busy);
    free(runner);
}
