/*
 * `forager` uses the method of a resource-mining contest's winner: head for the square that pays
 * best for the turns it takes to get there. A move is chosen in four steps.
 *
 *   1. A state machine picks the mood: explore, attack or retreat.
 *   2. The scan scores each square in range as (gain - travel cost) / turns to get there. The
 *      mood decides what it is worth to be near the opponent.
 *   3. The plan is the first step of a shortest path to the best square.
 *   4. The rescue pass overrides the plan if it is fatal. No weight affects what counts as fatal.
 *
 * The weights, called traits here, come in two sets: one for small boards and one for large.
 */
#include "base/memory.h"
#include "bots/strategy.h"

#include <assert.h>
#include <math.h>

enum { LARGEST_SMALL_BOARD = 11 };

/* An index into either set of weights. */
typedef enum {
    TRAIT_RANGE,       /* of the scan, in turns */
    TRAIT_ROOM,        /* gain from the open squares within two steps */
    TRAIT_EXITS,       /* gain from those within one */
    TRAIT_SEALED_ROOM, /* the same two, once the kings cannot meet */
    TRAIT_SEALED_EXITS,
    TRAIT_TRAVEL,        /* the cost of a turn on the way */
    TRAIT_BESIDE,        /* the penalty next to the opponent */
    TRAIT_EXPLORE_BONUS, /* within four steps of the opponent, in the order of Mood */
    TRAIT_ATTACK_BONUS,
    TRAIT_RETREAT_BONUS,
    TRAIT_ATTACK_ROOM, /* an urge: a weight for each feature, and then a threshold */
    TRAIT_ATTACK_BOARD,
    TRAIT_ATTACK_DISTANCE,
    TRAIT_ATTACK_THRESHOLD,
    TRAIT_RETREAT_ROOM, /* the same four, for retreating */
    TRAIT_RETREAT_BOARD,
    TRAIT_RETREAT_DISTANCE,
    TRAIT_RETREAT_THRESHOLD,
    TRAIT_INERTIA, /* added to the urge for the current mood */
    TRAITS,
} Trait;

/*
 * Before tuning, both sets hold one guess: make for open ground, crowd the opponent when level or
 * ahead, back off when well behind, and hug the walls once sealed in.
 */
/* clang-format off */
#define TRAIT_SET(board) \
    {board "_range",              4,     1, 8}, \
    {board "_room",               1,    -2, 4}, \
    {board "_exits",              0.5,  -2, 2}, \
    {board "_sealed_room",        0,    -2, 2}, \
    {board "_sealed_exits",      -0.8,  -2, 2}, \
    {board "_travel",             0.1,   0, 2}, \
    {board "_beside",             2,     0, 4}, \
    {board "_explore_bonus",      0.5,   0, 6}, \
    {board "_attack_bonus",       2,     0, 8}, \
    {board "_retreat_bonus",      0,    -3, 3}, \
    {board "_attack_room",        1,    -2, 2}, \
    {board "_attack_board",       0.3,  -2, 2}, \
    {board "_attack_distance",   -0.5,  -2, 2}, \
    {board "_attack_threshold",   0.5,  -2, 2}, \
    {board "_retreat_room",      -1,    -2, 2}, \
    {board "_retreat_board",      0,    -2, 2}, \
    {board "_retreat_distance",  -0.5,  -2, 2}, \
    {board "_retreat_threshold", -0.45, -2, 2}, \
    {board "_inertia",            0.05,  0, 0.5}
/* clang-format on */

static const Weight FORAGER_WEIGHTS[2 * TRAITS + 1] = {TRAIT_SET("small"), TRAIT_SET("large")};

_Static_assert(2 * TRAITS <= MAX_WEIGHTS, "both sets must fit in a Weights");

/* The set for that size of board, indexed by Trait. */
static const double *traits_for_size(const double *weights, int size) {
    return size <= LARGEST_SMALL_BOARD ? weights : weights + TRAITS;
}

typedef enum { MOOD_EXPLORE, MOOD_ATTACK, MOOD_RETREAT } Mood;

/* For the side to move. The numbers run from 0 to 1, so that their weights compare. */
typedef struct {
    double room_ratio; /* its share of the squares that either can reach, by who is nearer */
    double board_left;
    double distance;
    bool is_sealed_off;
} Features;

static Features mood_features(const Kit *kit, const Position *position) {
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

/* Follows the urge that is further over its threshold, and explores if neither is over. */
static Mood mood_next(Mood mood, const Features *features, const double *traits) {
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

enum { BONUS_STEPS = 4, SQUARES_WITHIN_TWO = 24 };

typedef struct {
    uint8_t turns[256]; /* for the side to move to get there */
    double scores[256]; /* -INFINITY for what is not open or not in range */
    Square best;
} Scan;

/* The open squares within two steps of an open one, as the crow flies. */
static int room_around(const Position *position, Square square) {
    int row = square / 16, room = -1;
    uint64_t columns = (UINT64_C(0x1F) << square % 16 >> 2) & 0xFFFF;
    for (int y = GREATER(row - 2, 0); y <= LESSER(row + 2, position->size - 1); y++)
        room += __builtin_popcountll(position->open.words[y / 4] >> y % 4 * 16 & columns);
    return room;
}

/* A square is worth 1 for the turn it gives, and more or less for what is open round it. */
static double gain_at(const Position *position, Square square, const double *traits,
                      bool is_sealed_off) {
    double room = room_around(position, square) / (double)SQUARES_WITHIN_TWO;
    double exits = position_exits(position, square) / (double)DIRECTIONS;
    return 1 + traits[is_sealed_off ? TRAIT_SEALED_ROOM : TRAIT_ROOM] * room +
           traits[is_sealed_off ? TRAIT_SEALED_EXITS : TRAIT_EXITS] * exits;
}

static double pull_of_opponent(int steps_away, const double *traits, Mood mood) {
    if (steps_away == 1)
        return -traits[TRAIT_BESIDE];
    return steps_away <= BONUS_STEPS ? traits[TRAIT_EXPLORE_BONUS + mood] : 0;
}

/* The side to move must have an open square beside it. */
static void scan_board(const Kit *kit, const Position *position, const double *traits, Mood mood,
                       bool is_sealed_off, Scan *scan) {
    uint8_t from_opponent[256];
    kit->distances(&position->open, position_waiter(position), from_opponent);
    kit->distances(&position->open, position_mover(position), scan->turns);
    long range = lround(traits[TRAIT_RANGE]);
    scan->best = 0;
    for (int i = 0; i < 256; i++) {
        int turns = scan->turns[i];
        scan->scores[i] = -INFINITY;
        if (turns == 0 || turns > range)
            continue;
        double gain = gain_at(position, (Square)i, traits, is_sealed_off) +
                      pull_of_opponent(from_opponent[i], traits, mood);
        scan->scores[i] = (gain - traits[TRAIT_TRAVEL] * turns) / turns;
        if (scan->scores[i] > scan->scores[scan->best])
            scan->best = (Square)i;
    }
}

/* The first step of a shortest path to the best square. Ties go to the step that scores most. */
static Square scan_heading(const Kit *kit, const Position *position, const Scan *scan) {
    if (scan->turns[scan->best] == 1)
        return scan->best;
    uint8_t to_go[256];
    kit->distances(&position->open, scan->best, to_go);
    Square from = position_mover(position), heading = from;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square step = square_step(from, direction);
        if (to_go[step] < scan->turns[scan->best] && scan->scores[step] > scan->scores[heading])
            heading = step;
    }
    assert(heading != from);
    return heading;
}

/* How a step turns out. More is better. */
enum {
    FATE_CAPTURED, /* it is next to the opponent */
    FATE_CORNERED, /* some reply leaves no safe step */
    FATE_SHUT_IN,  /* sealed off with less room than the opponent; plus that room */
    FATE_ALIVE = FATE_SHUT_IN + MAX_PLIES,
};

static bool some_reply_corners(const Position *position, const Moves *replies) {
    for (int i = 0; i < replies->count; i++) {
        Position next = position_after(*position, replies->to[i]);
        if (kit_safe_moves(&next).count == 0)
            return true;
    }
    return false;
}

/* `step` must be to an open square. */
static int rescue_fate(const Kit *kit, const Position *position, Square step) {
    Square other = position_waiter(position);
    if (square_distance(step, other) == 1)
        return FATE_CAPTURED;
    Position next = position_after(*position, step);
    Moves replies = kit_safe_moves(&next);
    if (replies.count == 0)
        return FATE_ALIVE;
    if (some_reply_corners(&next, &replies))
        return FATE_CORNERED;
    Territory territory;
    kit->territory(&next.open, step, other, &territory);
    /* With equal room the opponent runs out first, since it is to move. */
    int room = territory.nearer_count[0];
    return territory.kings_can_meet || room >= territory.nearer_count[1] ? FATE_ALIVE
                                                                         : FATE_SHUT_IN + room;
}

/* Returns `planned` unless another step has a better fate. Ties go to the higher score. */
static Square rescue_step(const Kit *kit, const Position *position, Square planned,
                          const double scores[256]) {
    int best_fate = rescue_fate(kit, position, planned);
    if (best_fate == FATE_ALIVE)
        return planned;
    Square best = planned;
    Moves moves = kit_safe_moves(position);
    for (int i = 0; i < moves.count; i++) {
        Square step = moves.to[i];
        int fate = rescue_fate(kit, position, step);
        if (fate > best_fate ||
            (fate == best_fate && best != planned && scores[step] > scores[best])) {
            best = step;
            best_fate = fate;
        }
    }
    return best;
}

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
