/*
 * Runs the unit tests, from the top of the tree. Each file's TEST_GROUP() registers its group
 * before main() starts. The groups run in alphabetical order, whatever order they were linked in.
 * `build/unit-tests elo sheet` runs just those groups.
 */
#include "tests/unit/support.h"

#include <stdio.h>

static TestGroup *groups; /* sorted by name */

void register_test_group(TestGroup *group) {
    TestGroup **link = &groups;
    while (*link && strcmp((*link)->name, group->name) < 0)
        link = &(*link)->next;
    if (*link && string_equals((*link)->name, group->name)) {
        fprintf(stderr, "two test groups are called \"%s\"\n", group->name);
        abort();
    }
    group->next = *link;
    *link = group;
}

static int run_named(const char *name) {
    for (const TestGroup *group = groups; group; group = group->next)
        if (string_equals(name, group->name))
            return group->run();
    fprintf(stderr, "there is no group \"%s\"; the groups are:", name);
    for (const TestGroup *group = groups; group; group = group->next)
        fprintf(stderr, " %s", group->name);
    fputc('\n', stderr);
    return 1;
}

int main(int count, char **arguments) {
    int failures = 0;
    for (int i = 1; i < count; i++)
        failures += run_named(arguments[i]);
    if (count == 1)
        for (const TestGroup *group = groups; group; group = group->next)
            failures += group->run();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
