/* The kit in plain C. */
#include "bots/engine/kit/kit.h"
#include "bots/engine/kit/wide_portable.h"

#include "bots/engine/kit/fills.h"

const Kit KIT_PORTABLE = {"portable", reach, distances, territory, chase};
