/*
 * Games are compared by their fingerprints. They may finish in any order, but cases are compared in
 * schedule order, so the difference that is reported is the same in every run.
 */
#include "referee/compare/diff.h"

bool diff_has_divergence(const Diff *diff) {
    return diff->result == DIFF_DIFFERENT || diff->result == DIFF_NOT_DETERMINISTIC;
}

static void compare(Diff *diff, const DiffCase *next) {
    bool differs = next->new.fingerprint != next->old.fingerprint;
    bool is_unstable = next->old_again.fingerprint != next->old.fingerprint;
    diff->compared++;
    diff->different += differs;
    diff->faults += next->old.ended_in_fault;
    if (next->old.ended_in_fault && !diff->first_fault)
        diff->first_fault = next->old.id;
    /* A difference proves nothing if OLD also differs from itself, so that result overrides it. */
    if (is_unstable || (differs && !diff_has_divergence(diff))) {
        diff->result = is_unstable ? DIFF_NOT_DETERMINISTIC : DIFF_DIFFERENT;
        diff->expected = next->old.id;
        diff->actual = is_unstable ? next->old_again.id : next->new.id;
    }
    if (!diff_has_divergence(diff))
        diff->result = 2 * diff->faults < diff->compared ? DIFF_SAME : DIFF_FAULTED;
}

void diff_record(Diff *diff, const GameRecord *record) {
    const Fixture *fixture = &record->fixture;
    if (record->is_void)
        return;
    Seat seat = fixture->players[SEAT_FIRST] == DIFF_OPPONENT ? SEAT_SECOND : SEAT_FIRST;
    int place = fixture->pair / 2 * SEATS + (int)seat;
    while (diff->cases.count <= place)
        LIST_PUSH(&diff->cases, (DiffCase){0});
    DiffCase *own = &diff->cases.items[place];
    DiffGame *game = fixture->players[seat] == VERSION_NEW ? &own->new
                     : fixture->pair % 2                   ? &own->old_again
                                                           : &own->old;
    *game = (DiffGame){record->id, record_fingerprint(record), reason_is_fault(record->reason)};
    while (diff->result != DIFF_NOT_DETERMINISTIC && diff->compared < diff->cases.count) {
        const DiffCase *next = &diff->cases.items[diff->compared];
        if (!next->new.id || !next->old.id || !next->old_again.id)
            break;
        compare(diff, next);
    }
}

int diff_first_ply(const GameRecord *a, const GameRecord *b) {
    int same = 0;
    while (same < a->plies && same < b->plies && a->moves[same] == b->moves[same])
        same++;
    return same + 1;
}
