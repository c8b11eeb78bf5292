#include "cli/commands.h"
#include "cli/organizer.h"
#include "cli/setup.h"

static bool check_room(const Tournament *tournament, int newcomers, Error *error) {
    if (tournament_has_bracket(tournament))
        return REFUSE(error, "%s is a %s, whose bracket is fixed. Start another with kings run",
                      tournament->name, tournament->kind);
    if (tournament_draws_from_results(tournament) && tournament->finished)
        return REFUSE(error, "%s has played all its rounds", tournament->name);
    if (tournament->entrants.count + newcomers > MAX_ENTRANTS)
        return REFUSE(error, "more than the limit of %d entrants", MAX_ENTRANTS);
    Tournament grown = *tournament;
    grown.entrants = (Entrants){.items = NEW_ARRAY(Entrant, MAX_ENTRANTS),
                                .count = tournament->entrants.count + newcomers};
    bool fits = setup_check_size(&grown, error);
    free(grown.entrants.items);
    return fits;
}

/* One that only comes back may still have games in the rounds that are drawn. */
static bool check_in_time(const Actions *actions, const Entrants *newcomers, Error *error) {
    const Tournament *tournament = &actions->tournament;
    if (!tournament_draws_from_results(tournament) ||
        actions_rounds_drawn(actions) < tournament->rounds)
        return true;
    FOR_EACH (const Entrant, entrant, newcomers)
        if (tournament_find(tournament, entrant->name) == NOBODY)
            return REFUSE(error, "the last round of %s is drawn, so %s would get no game",
                          tournament->name, entrant->name);
    return true;
}

static bool add_all(const Arguments *arguments, Actions *actions, Error *error) {
    Entrants newcomers = {0};
    Lineup lineup = {.entrants = &newcomers};
    organizer_reserve_others(&actions->tournament, NOBODY, &lineup);
    if (check_room(&actions->tournament, arguments->word_count, error) &&
        lineup_add_words(&lineup, arguments->words, arguments->word_count, error) &&
        check_in_time(actions, &newcomers, error))
        FOR_EACH (const Entrant, entrant, &newcomers)
            actions_add(actions, entrant);
    lineup_free(&lineup);
    entrants_free(&newcomers);
    return !error->kind;
}

static ExitCode add(const Arguments *arguments, Error *error) {
    return organizer_act(arguments, 0, add_all, error);
}

const Command COMMAND_ADD = {
    .name = "add",
    .operands = "BOT...",
    .summary = "Enter a latecomer in a tournament, running or not",
    .details = "It plays all its games in a round-robin or a gauntlet, and joins a Swiss in the\n"
               "next round drawn. A bot that withdrew can be added again.\n",
    .example = "kings add 'Late Owls=10.0.0.57:8080' --note 'train was late'",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {ORGANIZER_OPTIONS},
    .run = add,
};
