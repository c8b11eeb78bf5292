/* The method of a chess program that learns from its opponent: play again whatever has won. */
#include "base/memory.h"
#include "bots/learner/guess.h"
#include "bots/learner/journal.h"
#include "bots/learner/recall.h"
#include "bots/learner/trail.h"
#include "bots/strategy.h"

#include <stdio.h>

enum { SETTING_MEMORY, SETTING_POSITIONS };

typedef struct {
    Book book;
    Trail trail;
    Journal *journal; /* NULL without memory=FILE */
    bool is_unsaved;  /* and has said so */
} Learner;

static Square choose(Turn *turn) {
    const Learner *learner = turn->state;
    const Position *position = &turn->position;
    const Entry *known = book_find(&learner->book, book_key(position));
    Moves moves = recall_moves(known, kit_safest_moves(position));
    return guess_move(position, &moves, turn->rng);
}

static void moved(void *state, const Position *before, Square to) {
    Learner *learner = state;
    trail_add(&learner->trail, before, to);
}

/* A full disk is no reason to forfeit games. */
static void save(Learner *learner, const Entry *changed, int count) {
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
    Entry changed[TRAIL_LIMIT];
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
