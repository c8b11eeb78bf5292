#include "cli/resuming.h"

#include "cli/setup.h"
#include "db/tournaments.h"
#include "referee/formats/format.h"
#include "reports/terminal.h"

char *resuming_command(const Arguments *arguments, const Tournament *tournament) {
    Text command = {0};
    static const OptionId KEPT[] = {OPTION_DB, OPTION_JUNIT, OPTION_MARKDOWN, OPTION_WARM_UP};
    text_add(&command, "kings resume");
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        if (option_given(arguments, KEPT[i])) {
            text_format(&command, " --%s ", OPTIONS[KEPT[i]].name);
            text_add_shell_word(&command, arguments->values[KEPT[i]]);
        }
    }
    text_add(&command, *tournament->name == '-' ? " -- " : " ");
    text_add_shell_word(&command, tournament->name);
    return text_take(&command);
}

/* A roster that has been edited since must not seem to have taken effect. */
static void warn_of_changes(const Tournament *stored, const Tournament *asked) {
    FOR_EACH (const Entrant, entrant, &asked->entrants) {
        int number = tournament_find(stored, entrant->name);
        if (number == NOBODY)
            terminal_paragraph(stderr, "Warning: %s is not in it. kings add enters a latecomer.",
                               entrant->name);
        else if (!string_equals(stored->entrants.items[number].address, entrant->address))
            terminal_paragraph(stderr, "Warning: it has %s at %s. kings set-url changes that.",
                               entrant->name, stored->entrants.items[number].address);
    }
    FOR_EACH (const Entrant, entrant, &stored->entrants)
        if (!entrant->withdrawn && tournament_find(asked, entrant->name) == NOBODY)
            terminal_paragraph(stderr,
                               "Warning: %s is still in it. kings withdraw takes a bot out.",
                               entrant->name);
}

/* Takes `stored` over. */
static bool reopen(Sitting *sitting, Tournament *stored, Error *error) {
    terminal_paragraph(stderr,
                       stored->finished ? "%s is finished; there is nothing to resume."
                                        : "Resuming %s, with the bots and settings that it has.",
                       stored->name);
    warn_of_changes(stored, &sitting->tournament);
    if (!stored->finished)
        setup_show_stored_commands(stored);
    tournament_free(&sitting->tournament);
    sitting->tournament = *stored;
    return setup_read_running_order(sitting->arguments, &sitting->tournament, error) &&
           sitting_reopen(sitting, error);
}

/* As when a game was voided after a later tournament had begun. */
static bool warn_of_unfinished(const Sitting *sitting, Error *error) {
    Tournament older = {0};
    int64_t id;
    if (tournaments_find_unfinished(sitting->store, &id, error) && id &&
        !store_tournament_is_running(sitting->store, id) &&
        tournaments_load(sitting->store, id, &older, error)) {
        char *command = resuming_command(sitting->arguments, &older);
        terminal_paragraph(stderr, "Warning: %s is unfinished, and stays so until: %s", older.name,
                           command);
        free(command);
    }
    tournament_free(&older);
    return !error->kind;
}

bool resuming_open_or_create(Sitting *sitting, Error *error) {
    const char *name = sitting->tournament.name;
    Store *store = sitting->store =
        store_open(option_database(sitting->arguments), STORE_CREATE, error);
    Tournament stored = {0};
    int64_t id;
    if (store &&
        (name ? tournaments_find_if_any(store, name, &id, error)
              : tournaments_find_latest(store, &id, error)) &&
        id && tournaments_load(store, id, &stored, error) && stored.format->is_an_event &&
        (name || !stored.finished))
        return reopen(sitting, &stored, error);
    tournament_free(&stored);
    return !error->kind && warn_of_unfinished(sitting, error) && sitting_create(sitting, error);
}
