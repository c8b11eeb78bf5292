/* The forager's last pass, which overrides a fatal step. No weight has a say in what is fatal. */
#pragma once

#include "bots/engine/kit/kit.h"

/* How a step turns out. More is better. */
enum {
    FATE_CAPTURED, /* it is next to the opponent */
    FATE_CORNERED, /* some reply leaves no safe step */
    FATE_SHUT_IN,  /* sealed off with less room than the opponent; plus that room */
    FATE_ALIVE = FATE_SHUT_IN + MAX_PLIES,
};

/* `step` must be to an open square. */
int rescue_fate(const Kit *kit, const Position *position, Square step);
/* `planned`, unless other steps fare better: then the best scoring of those that fare best. */
Square rescue_step(const Kit *kit, const Position *position, Square planned,
                   const double scores[256]);
