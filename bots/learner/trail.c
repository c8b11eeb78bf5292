#include "bots/learner/trail.h"

void trail_add(Trail *trail, const Position *before, Square to) {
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

int trail_back_up(const Trail *trail, Book *book, Entry changed[TRAIL_LIMIT]) {
    Outcome outcome = trail->count ? outcome_infer(&trail->last) : OUTCOME_UNKNOWN;
    if (outcome == OUTCOME_UNKNOWN)
        return 0;
    /* From the end, so that a line is forgotten from its tip and not from its root. */
    for (int i = 0; i < trail->count; i++) {
        Step step = trail->steps[trail->count - 1 - i];
        const Entry *known = book_find(book, step.key);
        Entry entry = known ? *known : (Entry){.key = step.key};
        entry.stamp = book->latest_stamp + 1;
        entry_set_score(&entry, step.to, score_after(entry_score(&entry, step.to), outcome));
        book_put(book, &entry);
        changed[i] = entry;
    }
    return trail->count;
}
