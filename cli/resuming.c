#include "cli/resuming.h"

#include "base/names.h"
#include "base/unicode.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "db/tournaments.h"
#include "referee/formats/schedule.h"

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
    /* Numbered as the stored entrants are. tournament_find() would fold every name for each. */
    Names known = {0};
    bool *is_asked = NEW_ARRAY(bool, stored->entrants.count);
    FOR_EACH (const Entrant, entrant, &stored->entrants) {
        char *key = unicode_fold(entrant->name);
        names_add(&known, key);
        free(key);
    }
    FOR_EACH (const Entrant, entrant, &asked->entrants) {
        char *key = unicode_fold(entrant->name);
        int number = names_find(&known, key);
        free(key);
        if (number == NAME_UNKNOWN) {
            terminal_paragraph(stderr, "Warning: %s is not in it. kings add enters a latecomer.",
                               entrant->name);
            continue;
        }
        is_asked[number] = true;
        if (!string_equals(stored->entrants.items[number].address, entrant->address))
            terminal_paragraph(stderr, "Warning: it has %s at %s. kings set-url changes that.",
                               entrant->name, stored->entrants.items[number].address);
    }
    for (int i = 0; i < stored->entrants.count; i++)
        if (!is_asked[i] && !stored->entrants.items[i].withdrawn)
            terminal_paragraph(stderr,
                               "Warning: %s is still in it. kings withdraw takes a bot out.",
                               stored->entrants.items[i].name);
    free(is_asked);
    names_free(&known);
}

/* Takes `stored` over. */
static bool reopen(Sitting *sitting, Tournament *stored, Error *error) {
    terminal_paragraph(stderr,
                       stored->finished ? "%s is finished; there is nothing to resume."
                                        : "Resuming %s, with the bots and settings that it has.",
                       stored->name);
    warn_of_changes(stored, &sitting->tournament);
    tournament_free(&sitting->tournament);
    sitting->tournament = *stored;
    if (!setup_read_running_order(sitting->arguments, &sitting->tournament, error))
        return false;
    if (!stored->finished)
        setup_show_stored_commands(&sitting->tournament);
    return sitting_reopen(sitting, error);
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
        id && tournaments_load(store, id, &stored, error) && stored.purpose == PURPOSE_EVENT &&
        (name || !stored.finished))
        return reopen(sitting, &stored, error);
    tournament_free(&stored);
    return !error->kind && warn_of_unfinished(sitting, error) && sitting_create(sitting, error);
}
