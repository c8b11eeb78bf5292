#include "bots/bot.h"

#include "bots/catalog.h"

#include <stdlib.h>
#include <string.h>

static bool read_spec(Bot *bot, const char *spec, Error *error) {
    const char *colon = strchr(spec, ':'), *settings = colon ? colon + 1 : "";
    *bot = (Bot){.strategy = catalog_find(spec), .version = string_copy(settings)};
    if (!bot->strategy) {
        char *names = catalog_names();
        error_set(error, ERROR_INPUT, "there is no strategy \"%s\"; the shipped ones are %s", spec,
                  names);
        free(names);
    } else if (!settings_parse(bot->strategy->settings, settings, &bot->values, error)) {
        error_prefix(error, "%s", bot->strategy->name);
    }
    return !error->kind;
}

bool bot_check_spec(const char *spec, Error *error) {
    Bot bot;
    bool valid = read_spec(&bot, spec, error);
    bot_close(&bot);
    return valid;
}

bool bot_open(Bot *bot, const char *spec, Error *error) {
    if (read_spec(bot, spec, error))
        return true;
    bot_close(bot);
    return false;
}

void bot_begin_game(Bot *bot, uint64_t seed) {
    int own_seed = settings_number(bot->strategy->settings, &bot->values, "seed", 0);
    bot->rng = rng_seeded(hash_number(seed, (uint64_t)own_seed));
}

Square bot_move(Bot *bot, const Position *position) {
    if (square_distance(position_mover(position), position_waiter(position)) == 1)
        return position_waiter(position);
    Turn turn = {.position = *position, .moves = position_moves(position), .rng = &bot->rng};
    return bot->strategy->choose(&turn);
}

void bot_close(Bot *bot) {
    free(bot->version);
    *bot = (Bot){0};
}
