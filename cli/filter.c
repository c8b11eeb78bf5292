#include "cli/filter.h"

#include "db/tournaments.h"

static bool choose_tournament(Store *store, const Arguments *arguments, GameFilter *filter,
                              Error *error) {
    if (option_given(arguments, OPTION_TOURNAMENT))
        return tournaments_find(store, option_string(arguments, OPTION_TOURNAMENT, NULL),
                                &filter->tournament, error);
    filter->with_later_casual = true;
    return option_given(arguments, OPTION_ALL) ||
           tournaments_find_latest(store, &filter->tournament, error);
}

static bool find_player(Store *store, const Arguments *arguments, OptionId id, PlayerFilter *player,
                        Error *error) {
    const char *name = option_string(arguments, id, NULL);
    return !name || history_find_player(store, name, NAME_OF_BOT, player, error);
}

bool filter_read(Store *store, const Arguments *arguments, GameFilter *filter, Error *error) {
    return option_int(arguments, OPTION_SIZE, MIN_SIZE, MAX_SIZE, &filter->size, error) &&
           option_int(arguments, OPTION_LAST, 1, INT32_MAX, &filter->limit, error) &&
           find_player(store, arguments, OPTION_BOT, &filter->bot, error) &&
           find_player(store, arguments, OPTION_OPPONENT, &filter->opponent, error) &&
           choose_tournament(store, arguments, filter, error);
}
