#include "base/machine.h"
#include "tests/unit/support.h"

#include <limits.h>

TEST(the_least_quota_of_any_enclosing_group_binds) {
    static const struct {
        const char *groups;
        int cores;
    } CASES[] = {
        {"0::/\n", INT_MAX},
        {"0::/three\n", 3},
        {"0::/three/unlimited\n", 3},
        {"0::/three/half\n", 1},
        {"0::/three/not/mounted\n", 3},
        {"4:memory:/\n3:cpu,cpuacct:/docker/3f2c1ab\n0::/\n", 2},
        {"1:cpu:/\n", INT_MAX},
        {"nonsense\n", INT_MAX},
    };
    FOR_ROWS (row, CASES) {
        FILE *groups = fmemopen((char *)row->groups, strlen(row->groups), "r");
        int cores = machine_cpu_quota(groups, "tests/data/cgroup");
        fclose(groups);
        assert_that(cores == row->cores, "%s gave %d", row->groups, cores);
    }
}

TEST_GROUP(machine, CASE(the_least_quota_of_any_enclosing_group_binds))
