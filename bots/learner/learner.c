/*
 * `learner` uses the method of a chess program that learns from its opponent: play again whatever
 * has won.
 *
 * Its book (book.h) holds a score for each move that it has tried in a position. It plays the best
 * move if that has been winning, and otherwise makes a weighted random guess among the moves not
 * yet tried. It keeps a trail of its moves, and when the next game begins it infers how the last
 * one ended and backs that result up through the trail. With memory=FILE, the changed entries then
 * go to the journal (journal.h).
 */
#include "base/memory.h"
#include "bots/learner/journal.h"
#include "bots/strategy.h"

#include <assert.h>
#include <stdio.h>

typedef enum { STAGE_EARLY, STAGE_MIDDLE, STAGE_LATE, STAGES } Stage;

/* A move's weight is the product of one from each row. */
typedef struct {
    int by_exits[DIRECTIONS]; /* of the square it enters */
    int by_approach[3];       /* to the other king: nearer, as near, farther */
} StageWeights;

/* Early on, head for open ground and the opponent. Then keep room, and late on waste none. */
static const StageWeights WEIGHTS[STAGES] = {
    [STAGE_EARLY] = {{1, 4, 8, 16, 32, 48, 64, 96}, {4, 2, 1}},
    [STAGE_MIDDLE] = {{1, 8, 32, 64, 96, 96, 96, 96}, {2, 2, 1}},
    [STAGE_LATE] = {{1, 48, 96, 96, 64, 48, 32, 32}, {1, 1, 1}},
};

/* Early until a sixth of the board is used, and late from half. */
static Stage guess_stage(const Position *position) {
    int squares = position->size * position->size;
    if (position->plies < squares / 6)
        return STAGE_EARLY;
    return position->plies < squares / 2 ? STAGE_MIDDLE : STAGE_LATE;
}

/* At least 1, so that every move is tried in the end. */
static int guess_weight(const Position *position, Square to) {
    const StageWeights *weights = &WEIGHTS[guess_stage(position)];
    Square other = position_waiter(position);
    int retreat = square_distance(to, other) - square_distance(position_mover(position), other);
    return weights->by_exits[position_exits(position, to)] * weights->by_approach[retreat + 1];
}

/* Picks one of `moves` at random, in proportion to its weight. */
static Square guess_move(const Position *position, const Moves *moves, Rng *rng) {
    assert(moves->count > 0);
    Square chosen = moves->to[0];
    /* Weighted reservoir sampling: each move replaces the choice with its share of the total. */
    for (int i = 0, total = 0; i < moves->count; i++) {
        int weight = guess_weight(position, moves->to[i]);
        total += weight;
        if (rng_below(rng, total) < weight)
            chosen = moves->to[i];
    }
    return chosen;
}

static bool take_out(Moves *moves, Square to) {
    for (int i = 0; i < moves->count; i++)
        if (moves->to[i] == to) {
            moves->to[i] = moves->to[--moves->count];
            return true;
        }
    return false;
}

/*
 * Narrows `allowed` to the best move if that has been winning, or else to the moves not yet tried,
 * or else to the least bad. `entry` is NULL for an unknown position.
 */
static Moves recall_moves(const BookEntry *entry, Moves allowed) {
    Moves untried = allowed;
    TriedMove best = {0};
    /* Keys can collide, so a remembered move counts only if it is allowed here. */
    for (int i = entry ? entry->count : 0; i-- > 0;)
        if (take_out(&untried, entry->moves[i].to))
            best = entry->moves[i];
    return best.score > 0 || untried.count == 0 ? (Moves){{best.to}, 1} : untried;
}

typedef enum { OUTCOME_UNKNOWN, OUTCOME_WON, OUTCOME_LOST } Outcome;

/*
 * The protocol announces no result, so infer it for the side that made the last move of `last` and
 * was never asked for another. Unknown if the rules cannot explain the ending, as after a fault.
 */
static Outcome outcome_infer(const Position *last) {
    Moves replies = position_moves(last);
    if (replies.count == 0)
        return OUTCOME_WON;
    /* We are never told of a reply that captures or traps us, so assume that it was played. */
    for (int i = 0; i < replies.count; i++) {
        Position next = position_after(*last, replies.to[i]);
        if (position_moves(&next).count == 0)
            return OUTCOME_LOST;
    }
    return OUTCOME_UNKNOWN;
}

enum { TRAIL_LIMIT = (MAX_PLIES + 1) / 2 };

typedef struct {
    uint64_t key;
    Square to;
} Step;

/* The learner's own moves in one game. Empty when zeroed. */
typedef struct {
    Step steps[TRAIL_LIMIT];
    int count;
    Position last; /* after the last step */
} Trail;

static void trail_add(Trail *trail, const Position *before, Square to) {
    if (trail->count < TRAIL_LIMIT)
        trail->steps[trail->count++] = (Step){book_key(before), to};
    trail->last = position_after(*before, to);
}

/*
 * One win lifts any score above zero, so a line that won is played again, however often its first
 * moves had lost. A loss pulls less hard, so a proven line outlives a stroke of bad luck.
 */
static int score_after(int score, Outcome outcome) {
    return outcome == OUTCOME_WON ? score + (SCORE_LIMIT - score) / 2
                                  : score - (SCORE_LIMIT + score) / 4;
}

/* Returns how many entries it changed, and copies them out. None if the result is unknown. */
static int trail_back_up(const Trail *trail, Book *book, BookEntry changed[TRAIL_LIMIT]) {
    Outcome outcome = trail->count ? outcome_infer(&trail->last) : OUTCOME_UNKNOWN;
    if (outcome == OUTCOME_UNKNOWN)
        return 0;
    /* Last move first, so that the opening gets the newest stamp and is forgotten last. */
    for (int i = 0; i < trail->count; i++) {
        Step step = trail->steps[trail->count - 1 - i];
        const BookEntry *known = book_find(book, step.key);
        BookEntry entry = known ? *known : (BookEntry){.key = step.key};
        entry.stamp = book->latest_stamp + 1;
        entry_set_score(&entry, step.to, score_after(entry_score(&entry, step.to), outcome));
        book_put(book, &entry);
        changed[i] = entry;
    }
    return trail->count;
}

enum { SETTING_MEMORY, SETTING_POSITIONS };

typedef struct {
    Book book;
    Trail trail;
    Journal *journal; /* NULL without memory=FILE */
    bool is_unsaved;  /* the last save failed, and a warning has been given */
} Learner;

static Square choose(Turn *turn) {
    const Learner *learner = turn->state;
    const Position *position = &turn->position;
    const BookEntry *known = book_find(&learner->book, book_key(position));
    Moves moves = recall_moves(known, kit_safest_moves(position));
    return guess_move(position, &moves, turn->rng);
}

static void moved(void *state, const Position *before, Square to) {
    Learner *learner = state;
    trail_add(&learner->trail, before, to);
}

/* A failed save is only a warning: a full disk is no reason to forfeit games. */
static void save(Learner *learner, const BookEntry *changed, int count) {
    Error error = {0};
    bool is_saved = journal_save(learner->journal, &learner->book, changed, count, &error);
    if (!is_saved && !learner->is_unsaved)
        fprintf(stderr, "learner: %s. It plays on, and tries again after each game\n",
                error.message);
    learner->is_unsaved = !is_saved;
    error_clear(&error);
}

/* Only here is the disk touched during a run, so no move ever waits for it. */
static void end_last_game(void *state) {
    Learner *learner = state;
    BookEntry changed[TRAIL_LIMIT];
    int count = trail_back_up(&learner->trail, &learner->book, changed);
    learner->trail.count = 0;
    if (learner->journal && (count > 0 || learner->is_unsaved))
        save(learner, changed, count);
}

static void close_learner(void *state) {
    Learner *learner = state;
    end_last_game(learner);
    journal_close(learner->journal);
    book_free(&learner->book);
    free(learner);
}

static void *open_learner(const SettingValues *settings, Error *error) {
    Learner *learner = NEW(Learner);
    const char *path = settings->files[SETTING_MEMORY];
    learner->book = book_new(settings->numbers[SETTING_POSITIONS]);
    learner->journal = path ? journal_open(path, &learner->book, error) : NULL;
    if (!path || learner->journal)
        return learner;
    close_learner(learner);
    return NULL;
}

const Strategy STRATEGY_LEARNER = {
    .name = "learner",
    .summary = "Guesses at first, remembers how each game ended, and plays again what won",
    .keeps_memory = true,
    .settings =
        {
            [SETTING_MEMORY] = {"memory", "keeps what it learns, in at most 96 bytes a position",
                                .is_file = true},
            [SETTING_POSITIONS] = {"positions", "how many it remembers; the stalest go first",
                                   1 << 10, JOURNAL_MOST_POSITIONS, 1 << 16},
            SEED_SETTING,
        },
    .choose = choose,
    .open = open_learner,
    .begin_game = end_last_game,
    .moved = moved,
    .close = close_learner,
};
