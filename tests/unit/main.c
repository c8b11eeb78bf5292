/* Run from the top of the tree. `build/unit-tests elo sheet` runs just those groups. */
#include "tests/unit/support.h"

#include <stdio.h>

/* One line for each file's TEST_GROUP(). */
/* clang-format off */
#define GROUPS(X) \
    X(address) \
    X(alphabeta) \
    X(audit) \
    X(bot) \
    X(clock) \
    X(machine) \
    X(diff) \
    X(elo) \
    X(evaluation) \
    X(file) \
    X(filler) \
    X(flood) \
    X(forager) \
    X(forecast) \
    X(game) \
    X(gate) \
    X(gauntlet) \
    X(genetics) \
    X(journal) \
    X(kit) \
    X(knockout) \
    X(learner) \
    X(lock) \
    X(matching) \
    X(names) \
    X(number) \
    X(openings) \
    X(position) \
    X(race) \
    X(record) \
    X(reply) \
    X(results) \
    X(rng) \
    X(schedule) \
    X(search) \
    X(sheet) \
    X(solver_mirror) \
    X(solver_order) \
    X(solver_prove) \
    X(solver_race) \
    X(solver_solve) \
    X(solver_table) \
    X(sprt) \
    X(standings) \
    X(store) \
    X(strategies) \
    X(swiss) \
    X(text) \
    X(tiebreaks) \
    X(tournament) \
    X(transpositions) \
    X(tuner) \
    X(unicode) \
    X(url) \
    X(weights) \
    /* in alphabetical order */
/* clang-format on */

#define DECLARE(name) int name##_tests(void);
GROUPS(DECLARE)

typedef struct {
    const char *name;
    int (*run)(void);
} Group;

#define ROW(name) {#name, name##_tests},
static const Group ALL[] = {GROUPS(ROW)};

static int run_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ALL); i++)
        if (string_equals(name, ALL[i].name))
            return ALL[i].run();
    fprintf(stderr, "there is no group \"%s\"; " __FILE__ " lists them\n", name);
    return 1;
}

int main(int count, char **arguments) {
    int failures = 0;
    for (int i = 1; i < count; i++)
        failures += run_named(arguments[i]);
    for (size_t i = 0; count == 1 && i < COUNT_OF(ALL); i++)
        failures += ALL[i].run();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
