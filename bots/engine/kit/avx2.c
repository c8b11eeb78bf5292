/* The kit in AVX2. */
#include "bots/engine/kit/kit.h"

#include <stddef.h>

#ifdef __x86_64__

#include "bots/engine/kit/wide_avx2.h"

#include "bots/engine/kit/fills.h"

const Kit *kit_avx2(void) {
    static const Kit KIT = {"avx2", reach, distances, territory, chase};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") &&
                   __builtin_cpu_supports("bmi")
               ? &KIT
               : NULL;
}

#else

const Kit *kit_avx2(void) {
    return NULL;
}

#endif
