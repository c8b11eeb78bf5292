#include "cli/organizer.h"

#include "base/unicode.h"
#include "cli/resuming.h"
#include "cli/terminal.h"
#include "db/games.h"
#include "db/tournaments.h"

enum { NOTE_LIMIT_CHARACTERS = 2000 };

static bool choose_tournament(Store *store, const Arguments *arguments, int64_t game, int64_t *id,
                              Error *error) {
    const char *name = option_string(arguments, OPTION_TOURNAMENT, NULL);
    return game && !name ? games_find_tournament(store, game, id, error)
                         : tournaments_find(store, name, id, error);
}

/* Read afresh, since a referee may have taken up the change and ended already. */
static bool is_unfinished(const Actions *actions, Error *error) {
    Tournament now = {0};
    bool unfinished =
        tournaments_load(actions->store, actions->tournament.id, &now, error) && !now.finished;
    tournament_free(&now);
    return unfinished;
}

static void print_outcome(const Arguments *arguments, const Actions *actions, Error *error) {
    const Tournament *tournament = &actions->tournament;
    FOR_EACH (char *, sentence, &actions->done)
        terminal_print(stdout, "%s: %s.\n", tournament->name, *sentence);
    if (store_tournament_is_running(actions->store, tournament->id)) {
        puts("Its referee is running, and will take this up.");
    } else if (is_unfinished(actions, error)) {
        char *command = resuming_command(arguments, tournament);
        terminal_print(stdout, "No referee is running it. To play what is due:\n  %s\n", command);
        free(command);
    }
}

ExitCode organizer_act(const Arguments *arguments, int64_t game, Change *change, Error *error) {
    const char *note = option_string(arguments, OPTION_NOTE, NULL);
    if (note && (unicode_length(note) > NOTE_LIMIT_CHARACTERS || !unicode_is_printable(note))) {
        error_set(error, ERROR_INPUT, "--note takes one line of up to %d printable characters",
                  NOTE_LIMIT_CHARACTERS);
        return EXIT_BAD_INPUT;
    }
    Store *store = store_open(option_database(arguments), STORE_WRITE, error);
    Actions actions = {0};
    int64_t id;
    if (store && choose_tournament(store, arguments, game, &id, error) &&
        actions_begin(&actions, store, id, note, error)) {
        change(arguments, &actions, error);
        if (actions_end(&actions, error))
            print_outcome(arguments, &actions, error);
    }
    actions_free(&actions);
    store_close(store);
    return EXIT_DONE;
}

bool organizer_find_entrant(const Tournament *tournament, const char *name, int *number,
                            Error *error) {
    *number = tournament_find(tournament, name);
    return *number != NOBODY ||
           REFUSE(error, "%s has no bot called \"%s\"; kings standings lists them",
                  tournament->name, name);
}

void organizer_reserve_others(const Tournament *tournament, int except, Lineup *lineup) {
    for (int number = 0; number < tournament->entrants.count; number++) {
        const Entrant *entrant = &tournament->entrants.items[number];
        /* A clash among those already in is no reason to refuse this change. */
        Error old_clash = {0};
        Address address;
        if (number != except && !entrant->withdrawn &&
            address_read(entrant->address, &address, &old_clash)) {
            lineup_reserve_name(lineup, entrant->name, "an entrant", &old_clash);
            lineup_reserve_endpoints(lineup, &address, entrant->name, &old_clash);
            address_free(&address);
        }
        error_clear(&old_clash);
    }
}
