#include "bots/forager/mood.h"

#include "bots/forager/traits.h"

Features mood_features(const Kit *kit, const Position *position) {
    Square own = position_mover(position), other = position_waiter(position);
    Territory territory;
    kit->territory(&position->open, own, other, &territory);
    int in_reach = territory.nearer_count[0] + territory.nearer_count[1] + territory.tied_count;
    double share = territory.nearer_count[0] + territory.tied_count / 2.0;
    return (Features){
        .room_ratio = in_reach ? share / in_reach : 0.5,
        .board_left = bitboard_count(&position->open) / (double)(position->size * position->size),
        .distance = square_distance(own, other) / (position->size - 1.0),
        .is_sealed_off = !territory.kings_can_meet,
    };
}

static double over_threshold(const double urge[4], const Features *features) {
    return urge[0] * features->room_ratio + urge[1] * features->board_left +
           urge[2] * features->distance - urge[3];
}

Mood mood_next(Mood mood, const Features *features, const double *traits) {
    if (features->is_sealed_off)
        return MOOD_EXPLORE;
    /* Without inertia, a sum near its threshold would turn the king round at every step. */
    double attack = over_threshold(&traits[TRAIT_ATTACK_ROOM], features) +
                    (mood == MOOD_ATTACK ? traits[TRAIT_INERTIA] : 0);
    double retreat = over_threshold(&traits[TRAIT_RETREAT_ROOM], features) +
                     (mood == MOOD_RETREAT ? traits[TRAIT_INERTIA] : 0);
    if (attack <= 0 && retreat <= 0)
        return MOOD_EXPLORE;
    return attack > retreat ? MOOD_ATTACK : MOOD_RETREAT;
}
