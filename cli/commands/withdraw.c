#include "cli/commands.h"
#include "cli/organizer.h"

static bool withdraw_all(const Arguments *arguments, Actions *actions, Error *error) {
    for (int i = 0, number; i < arguments->word_count; i++) {
        if (!organizer_find_entrant(&actions->tournament, arguments->words[i], &number, error))
            return false;
        Entrant *entrant = &actions->tournament.entrants.items[number];
        if (entrant->withdrawn)
            return REFUSE(error, "%s has already withdrawn", entrant->name);
        entrant->withdrawn = true;
        actions_withdraw(actions, number);
    }
    return true;
}

static ExitCode withdraw(const Arguments *arguments, Error *error) {
    return organizer_act(arguments, 0, withdraw_all, error);
}

const Command COMMAND_WITHDRAW = {
    .name = "withdraw",
    .operands = "NAME...",
    .summary = "Take a bot out of a tournament",
    .details = "Its finished games stand. It forfeits the rest that are drawn, unrated, and is\n"
               "left out of later Swiss rounds and of --from.\n",
    .example = "kings withdraw 'Red Rooks' --note 'had to leave'",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .options = {ORGANIZER_OPTIONS},
    .run = withdraw,
};
