#include "referee/stats/tiebreaks.h"

#include <string.h>

/* Rows that nothing has parted so far. */
typedef struct {
    Standing *rows;
    int count;
} Group;

typedef struct {
    const Standings *standings;
    const int *points; /* by number */
} Table;

/* Each sets every row's `merit`, of which more is better. */
typedef void Measure(const Table *table, Group group);

static void measure_points(const Table *table, Group group) {
    (void)table;
    for (Standing *row = group.rows; row < group.rows + group.count; row++)
        row->merit = (int64_t)row->rounds_survived << 32 | row->points;
}

/* Only where all of them have met, since otherwise the scores do not compare. */
static void measure_head_to_head(const Table *table, Group group) {
    bool all_met = true;
    for (Standing *row = group.rows; row < group.rows + group.count; row++) {
        row->merit = 0;
        for (const Standing *other = group.rows; all_met && other < group.rows + group.count;
             other++) {
            int wins = standings_wins(table->standings, row->number, other->number);
            all_met = other == row ||
                      wins + standings_wins(table->standings, other->number, row->number) > 0;
            row->merit += wins;
        }
    }
    for (Standing *row = group.rows; !all_met && row < group.rows + group.count; row++)
        row->merit = 0;
}

/* Sums the opponent's points over each game won, or over each game played. */
static void measure_opponents(const Table *table, Group group, bool wins_only) {
    for (Standing *row = group.rows; row < group.rows + group.count; row++) {
        row->merit = 0;
        for (int other = 0; other < table->standings->rows.count; other++) {
            int games = standings_wins(table->standings, row->number, other) +
                        (wins_only ? 0 : standings_wins(table->standings, other, row->number));
            row->merit += (int64_t)games * table->points[other];
        }
    }
}

static void measure_sonneborn_berger(const Table *table, Group group) {
    measure_opponents(table, group, true);
}

static void measure_buchholz(const Table *table, Group group) {
    measure_opponents(table, group, false);
}

typedef struct {
    const char *name;
    Measure *measure;
} Criterion;

static const Criterion USUAL[] = {{NULL, measure_points},
                                  {"head-to-head", measure_head_to_head},
                                  {"Sonneborn-Berger", measure_sonneborn_berger}};
static const Criterion SWISS[] = {
    {NULL, measure_points}, {"head-to-head", measure_head_to_head}, {"Buchholz", measure_buchholz}};

/* Those who end up sharing a rank are listed by name. */
static int by_merit(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : strcmp(a->name, b->name);
}

static void part(const Table *table, Group group, Criterion criterion) {
    criterion.measure(table, group);
    memory_sort(group.rows, group.count, sizeof *group.rows, by_merit);
    if (group.rows[0].merit == group.rows[group.count - 1].merit)
        return;
    for (int i = 0; i < group.count; i++) {
        Standing *row = &group.rows[i];
        row->tiebreak = criterion.name;
        if (i > 0)
            row->rank = row->merit == row[-1].merit ? row[-1].rank : group.rows[0].rank + i;
    }
}

/* Visits each run of two or more rows that share a rank. */
static bool next_group(const Standings *standings, Group *group) {
    Standing *end = standings->rows.items + standings->rows.count;
    do {
        group->rows += group->count;
        for (group->count = 0; group->rows + group->count < end &&
                               group->rows[group->count].rank == group->rows->rank;)
            group->count++;
    } while (group->count == 1);
    return group->count > 0;
}

void tiebreaks_rank(Standings *standings) {
    int *points = NEW_ARRAY(int, standings->rows.count);
    FOR_EACH (Standing, row, &standings->rows) {
        points[row->number] = row->points;
        row->rank = 1;
    }
    Table table = {standings, points};
    const Criterion *criteria = standings->ranking == RANK_AS_SWISS ? SWISS : USUAL;
    for (size_t i = 0; i < COUNT_OF(USUAL); i++)
        for (Group group = {standings->rows.items, 0}; next_group(standings, &group);)
            part(&table, group, criteria[i]);
    for (Group group = {standings->rows.items, 0}; next_group(standings, &group);)
        for (int i = 0; i < group.count; i++)
            group.rows[i].tiebreak = "shared";
    free(points);
}
