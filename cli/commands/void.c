#include "cli/commands.h"
#include "cli/organizer.h"

#include <string.h>

static bool find_losses(const Arguments *arguments, Actions *actions, GameIds *games,
                        Error *error) {
    Reason reason;
    int number;
    if (!option_reason(arguments, &reason, error) ||
        !organizer_find_entrant(&actions->tournament, option_string(arguments, OPTION_BOT, NULL),
                                &number, error))
        return false;
    actions_find_losses(actions, number, reason, games);
    return games->count > 0 || REFUSE(error, "%s has lost no game of %s by %s",
                                      actions->tournament.entrants.items[number].name,
                                      actions->tournament.name, reason_name(reason));
}

static int by_id(const void *left, const void *right) {
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static void drop_repeats(GameIds *games) {
    memory_sort(games->items, games->count, sizeof *games->items, by_id);
    int kept = 0;
    FOR_EACH (const int64_t, id, games)
        if (kept == 0 || games->items[kept - 1] != *id)
            games->items[kept++] = *id;
    games->count = kept;
}

static bool void_games(const Arguments *arguments, Actions *actions, Error *error) {
    GameIds games = {0};
    int64_t id;
    for (int i = 0; i < arguments->word_count && word_game_id(arguments->words[i], &id, error); i++)
        LIST_PUSH(&games, id);
    drop_repeats(&games);
    if (!error->kind && (games.count > 0 || find_losses(arguments, actions, &games, error)))
        actions_void(actions, &games, error);
    free(games.items);
    return !error->kind;
}

static ExitCode run_void(const Arguments *arguments, Error *error) {
    int filters = option_given(arguments, OPTION_BOT) + option_given(arguments, OPTION_REASON);
    const char *note = option_string(arguments, OPTION_NOTE, "");
    int64_t first = 0;
    if (filters != (arguments->word_count > 0 ? 0 : 2))
        error_set(error, ERROR_INPUT, "void takes either games' ids, or both --bot and --reason");
    else if (strspn(note, " ") == strlen(note))
        error_set(error, ERROR_INPUT, "void needs a --note that says why");
    else if (arguments->word_count == 0 || word_game_id(arguments->words[0], &first, error))
        return organizer_act(arguments, first, void_games, error);
    return EXIT_BAD_INPUT;
}

const Command COMMAND_VOID = {
    .name = "void",
    .operands = "[ID...]",
    .summary = "Strike games out, so that they are played again",
    .details = "Void games are kept, in the view voided_games. In a knockout, later games drawn\n"
               "from a void game's result are void too.\n",
    .example = "kings void --bot 'Red Rooks' --reason absent --note 'laptop woke up'",
    .max_words = ANY_NUMBER,
    .options = {{OPTION_BOT, "every game that this bot lost..."},
                {OPTION_REASON, "...for this reason, such as absent or timeout"},
                {OPTION_NOTE, "why; required"},
                {OPTION_DB},
                {OPTION_TOURNAMENT,
                 "which tournament (default: that of the games named, or the latest)"}},
    .run = run_void,
};
