/* From a resource-mining contest: it heads for the square that pays best for the turns it takes. */
#include "base/memory.h"
#include "bots/forager/rescue.h"
#include "bots/forager/scan.h"
#include "bots/forager/traits.h"
#include "bots/strategy.h"

static const unsigned char TUNED[] = {
#include "bots/forager/tuned.weights.inc"
};

static Square choose(Turn *turn) {
    const Position *position = &turn->position;
    const double *traits = traits_for_size(turn->weights, position->size);
    Features features = mood_features(turn->kit, position);
    Mood *mood = turn->state;
    *mood = mood_next(*mood, &features, traits);
    Scan scan;
    scan_board(turn->kit, position, traits, *mood, features.is_sealed_off, &scan);
    return rescue_step(turn->kit, position, scan_heading(turn->kit, position, &scan), scan.scores);
}

static void *open_mood(const SettingValues *settings, Error *error) {
    (void)settings, (void)error;
    return NEW(Mood);
}

static void begin_game(void *state) {
    *(Mood *)state = MOOD_EXPLORE;
}

const Strategy STRATEGY_FORAGER = {
    .name = "forager",
    .summary = "Heads for the square with most room for the turns it takes, and explores, attacks "
               "or retreats as the game goes",
    .settings = {WEIGHTS_SETTING},
    .weights = FORAGER_WEIGHTS,
    .tuned = TUNED,
    .choose = choose,
    .open = open_mood,
    .begin_game = begin_game,
    .close = free,
};
