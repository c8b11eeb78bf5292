/*
 * The kit's algorithms, written once and compiled for each instruction set. Include wide_avx2.h or
 * wide_portable.h first.
 */
#pragma once

#include <string.h>

KERNEL int reach(const Bitboard *open, Square from, Bitboard *reached) {
    Wide all = load(open), left = all;
    for (Wide front = only(from); !is_empty(front = both(grow(front), left));)
        left = without(left, front);
    *reached = store(without(all, left));
    return count(reached);
}

KERNEL void distances(const Bitboard *open, Square from, uint8_t steps[256]) {
    memset(steps, UNREACHABLE, 256);
    Wide front = only(from), left = load(open);
    for (uint8_t step = 0; !is_empty(front); step++) {
        for (Bitboard ring = store(front); !bitboard_is_empty(&ring);)
            steps[bitboard_take_first(&ring)] = step;
        left = without(left, front);
        front = both(grow(front), left);
    }
}

KERNEL void territory(const Bitboard *open, Square a, Square b, Territory *result) {
    Wide left = load(open), front_a = only(a), front_b = only(b), all_a = front_a, all_b = front_b;
    /* A tied square joins both fronts, so that what lies behind it is tied too. */
    do {
        front_a = both(grow(front_a), left);
        front_b = both(grow(front_b), left);
        left = without(left, either(front_a, front_b));
        all_a = either(all_a, front_a);
        all_b = either(all_b, front_b);
    } while (!is_empty(either(front_a, front_b)));
    result->kings_can_meet = !is_empty(both(grow(all_a), all_b));
    result->nearer[0] = store(without(without(all_a, only(a)), all_b));
    result->nearer[1] = store(without(without(all_b, only(b)), all_a));
    result->tied = store(both(all_a, all_b));
    result->nearer_count[0] = count(&result->nearer[0]);
    result->nearer_count[1] = count(&result->nearer[1]);
    result->tied_count = count(&result->tied);
}

KERNEL void chase(const Bitboard *open, Square king, const Bitboard *wave, Chase *result) {
    Wide all = load(open), guarded = grow(only(king));
    Wide theirs = without(both(grow(load(wave)), all), guarded), left = without(all, theirs);
    Wide our_front = only(king), their_front = theirs, ours = our_front;
    result->wave = store(theirs);
    result->steps = store(without(both(guarded, all), grow(theirs)));
    do {
        their_front = both(grow(their_front), left);
        left = without(left, their_front);
        our_front = both(grow(our_front), left);
        left = without(left, our_front);
        ours = either(ours, our_front);
        theirs = either(theirs, their_front);
    } while (!is_empty(either(our_front, their_front)));
    result->is_sealed = is_empty(both(grow(ours), theirs));
    result->ours = store(both(ours, all));
    result->theirs = store(theirs);
    result->wave_count = count(&result->wave);
    result->our_count = count(&result->ours);
    result->their_count = count(&result->theirs);
}
