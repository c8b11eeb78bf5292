#include "cli/seeding.h"

#include "cli/resuming.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "db/leaderboard.h"
#include "db/tournaments.h"

enum { UNRANKED = MAX_ENTRANTS + 1 };

static bool load(const Arguments *arguments, Leaderboard *earlier, Error *error) {
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    int64_t id;
    if (store && tournaments_find(store, option_string(arguments, OPTION_FROM, NULL), &id, error) &&
        leaderboard_of_tournament(store, id, earlier, error) && !earlier->tournament.finished) {
        char *command = resuming_command(arguments, &earlier->tournament);
        error_set(error, ERROR_INPUT,
                  "%s is not finished, so its ranks may yet change. Finish it with %s",
                  earlier->tournament.name, command);
        free(command);
    }
    store_close(store);
    return !error->kind;
}

static void take_entrants(const Arguments *arguments, const Tournament *earlier,
                          Tournament *tournament) {
    FOR_EACH (const Entrant, entrant, &earlier->entrants)
        if (!entrant->withdrawn)
            LIST_PUSH(&tournament->entrants, (Entrant){.name = string_copy(entrant->name),
                                                       .version = string_copy(entrant->version),
                                                       .address = string_copy(entrant->address)});
    if (!tournament->ca_file)
        tournament->ca_file = string_copy(earlier->ca_file);
    if (option_given(arguments, OPTION_DIRECTORY))
        return;
    free(tournament->directory);
    tournament->directory = string_copy(earlier->directory);
}

static int rank_of(const Leaderboard *earlier, const char *name) {
    int number = tournament_find(&earlier->tournament, name);
    FOR_EACH (const Standing, row, &earlier->standings.rows)
        if (row->number == number && !row->withdrawn)
            return row->rank;
    return UNRANKED;
}

/* Leaves the first `fixed` in place. Stable, so those who share a rank, or have none, stay in the
 * order of the lot. */
static void order_by_rank(const Leaderboard *earlier, Entrants *entrants, int fixed, int *ranks) {
    for (int i = fixed; i < entrants->count; i++) {
        Entrant entrant = entrants->items[i];
        int rank = rank_of(earlier, entrant.name), place = i;
        for (; place > fixed && ranks[place - 1] > rank; place--) {
            entrants->items[place] = entrants->items[place - 1];
            ranks[place] = ranks[place - 1];
        }
        entrants->items[place] = entrant;
        ranks[place] = rank;
    }
}

static bool keep_top(const Arguments *arguments, Entrants *entrants, const int *ranks,
                     Error *error) {
    int top = entrants->count;
    if (!option_int(arguments, OPTION_TOP, 2, MAX_ENTRANTS, &top, error))
        return false;
    if (top > entrants->count)
        return REFUSE(error, "--top %d asks for more than the %d bots that there are", top,
                      entrants->count);
    if (top < entrants->count && ranks[top - 1] == UNRANKED)
        terminal_print(stderr, "%s and %s have no rank; the lot gives the last place to %s.\n",
                       entrants->items[top - 1].name, entrants->items[top].name,
                       entrants->items[top - 1].name);
    else if (top < entrants->count && ranks[top - 1] == ranks[top])
        terminal_print(stderr, "%s and %s share rank %d; the lot gives the last place to %s.\n",
                       entrants->items[top - 1].name, entrants->items[top].name, ranks[top],
                       entrants->items[top - 1].name);
    while (entrants->count > top)
        entrant_free(&entrants->items[--entrants->count]);
    return true;
}

bool seeding_apply(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!option_given(arguments, OPTION_FROM)) {
        if (tournament->entrants.count > 1)
            tournament_draw_lots(tournament, tournament_fixed_entrants(tournament));
        return !option_given(arguments, OPTION_TOP) ||
               REFUSE(error, "--top needs --from, to say whose top");
    }
    Leaderboard earlier = {0};
    if (load(arguments, &earlier, error)) {
        bool inherits = tournament->entrants.count == 0;
        if (inherits)
            take_entrants(arguments, &earlier.tournament, tournament);
        int fixed = inherits ? 0 : tournament_fixed_entrants(tournament);
        int *ranks = NEW_ARRAY(int, tournament->entrants.count);
        if (tournament->entrants.count > 1)
            tournament_draw_lots(tournament, fixed);
        order_by_rank(&earlier, &tournament->entrants, fixed, ranks);
        if (keep_top(arguments, &tournament->entrants, ranks, error) && inherits)
            setup_show_stored_commands(tournament);
        free(ranks);
    }
    leaderboard_free(&earlier);
    return !error->kind;
}
