#include "bots/bot.h"

#include "base/file.h"
#include "bots/catalog.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static bool read_weights(Bot *bot, Error *error) {
    const Strategy *strategy = bot->strategy;
    const char *path = settings_file(strategy->settings, &bot->values, "weights");
    bot->weights = weights_at_start(strategy->weights);
    if (!path)
        return !strategy->tuned ||
               weights_parse(strategy->name, strategy->weights, (const char *)strategy->tuned,
                             &bot->weights, error);
    if (string_equals(path, "start"))
        return true;
    char *text = file_read_text(path, WEIGHTS_FILE_LIMIT_MIB, error);
    if (text && !weights_parse(strategy->name, strategy->weights, text, &bot->weights, error))
        error_prefix(error, "%s", path);
    free(text);
    return !error->kind;
}

static bool read_network(Bot *bot, Error *error) {
    const char *path = settings_file(bot->strategy->settings, &bot->values, "network");
    bot->network = path ? network_read(path, error) : NULL;
    return !path || bot->network;
}

static bool read_spec(Bot *bot, const char *spec, Error *error) {
    const char *colon = strchr(spec, ':'), *settings = colon ? colon + 1 : "";
    *bot = (Bot){.strategy = catalog_find(spec),
                 .version = string_copy(settings),
                 .kit = kit_best(),
                 .deadline = NO_DEADLINE};
    if (!bot->strategy) {
        char *names = catalog_names();
        error_set(error, ERROR_INPUT, "there is no strategy \"%s\"; the shipped ones are %s", spec,
                  names);
        free(names);
        return false;
    }
    if (settings_parse(bot->strategy->settings, settings, &bot->values, error) &&
        read_weights(bot, error) && read_network(bot, error))
        return true;
    error_prefix(error, "%s", bot->strategy->name);
    return false;
}

bool bot_check_spec(const char *spec, Error *error) {
    Bot bot;
    bool valid = read_spec(&bot, spec, error);
    bot_close(&bot);
    return valid;
}

bool bot_spec_names_a_file(const char *spec) {
    const Strategy *strategy = catalog_find(spec);
    const char *colon = strchr(spec, ':');
    if (!strategy || !colon)
        return false;
    SettingValues values;
    Error ignored = {0};
    settings_parse(strategy->settings, colon + 1, &values, &ignored);
    bool names_one = false;
    for (int i = 0; i < MAX_SETTINGS; i++)
        names_one |= values.files[i] && !(string_equals(strategy->settings[i].key, "weights") &&
                                          string_equals(values.files[i], "start"));
    settings_free(&values);
    error_clear(&ignored);
    return names_one;
}

bool bot_open(Bot *bot, const char *spec, Error *error) {
    if (read_spec(bot, spec, error) &&
        (!bot->strategy->open || (bot->state = bot->strategy->open(&bot->values, error))))
        return true;
    bot_close(bot);
    return false;
}

void bot_begin_game(Bot *bot, uint64_t seed) {
    int own_seed = settings_number(bot->strategy->settings, &bot->values, "seed", 0);
    bot->rng = rng_seeded(hash_number(seed, (uint64_t)own_seed));
    if (bot->strategy->begin_game)
        bot->strategy->begin_game(bot->state);
}

Square bot_move(Bot *bot, const Position *position) {
    Turn turn = {.position = *position,
                 .kit = bot->kit,
                 .settings = &bot->values,
                 .weights = bot->weights.values,
                 .network = bot->network,
                 .state = bot->state,
                 .rng = &bot->rng,
                 .deadline = bot->deadline};
    bool can_capture = square_distance(position_mover(position), position_waiter(position)) == 1;
    Square move = can_capture ? position_waiter(position) : bot->strategy->choose(&turn);
    assert(can_capture || bitboard_has(&position->open, move));
    bot->was_cut_short = turn.was_cut_short;
    bot->thought = turn.thought;
    if (bot->strategy->moved)
        bot->strategy->moved(bot->state, position, move);
    return move;
}

void bot_close(Bot *bot) {
    if (bot->state)
        bot->strategy->close(bot->state);
    settings_free(&bot->values);
    free(bot->network);
    free(bot->version);
    *bot = (Bot){0};
}
