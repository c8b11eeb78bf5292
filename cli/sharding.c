#include "cli/sharding.h"

#include "base/text.h"
#include "db/tournaments.h"
#include "referee/formats/shard.h"

#include <string.h>

static bool parse(const char *text, Tournament *tournament) {
    char *copy = string_copy(text), *count = copy;
    const char *number = strsep(&count, "/");
    bool valid = count && number_parse_int(count, 1, MAX_SHARDS, &tournament->shards) &&
                 number_parse_int(number, 1, tournament->shards, &tournament->shard);
    free(copy);
    return valid;
}

bool sharding_read(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *text = option_string(arguments, OPTION_SHARD, NULL);
    if (!text)
        return true;
    if (!parse(text, tournament))
        return REFUSE(error, "--shard takes I/N, with I from 1 to N and N at most %d, not \"%s\"",
                      MAX_SHARDS, text);
    if (!option_given(arguments, OPTION_NAME) || !option_given(arguments, OPTION_SEED))
        return REFUSE(error, "--shard needs --name and --seed, the same for every shard");
    if (tournament_draws_from_results(tournament))
        return REFUSE(error,
                      "a %s draws its pairings from results, so it cannot be sharded. A "
                      "round-robin or a gauntlet can",
                      tournament->kind);
    FOR_EACH (const Entrant, entrant, &tournament->entrants)
        if (string_after(entrant->address, "http"))
            return REFUSE(error,
                          "%s is given by URL, and shards would share it. Give a cmd: line, so "
                          "that each starts its own",
                          entrant->name);
    return true;
}

static bool check_same_shard(const Sitting *sitting, const Tournament *stored, Error *error) {
    const Tournament *asked = &sitting->tournament;
    const char *path = store_path(sitting->store);
    if (stored->shard != asked->shard)
        return REFUSE(error,
                      "%s already holds %s, but not as shard %d. Give each shard a --db of its own",
                      path, asked->name, asked->shard);
    char *difference = shard_difference(stored, asked);
    if (difference)
        error_set(error, ERROR_INPUT, "the shard of %s in %s was begun with another command: %s",
                  asked->name, path, difference);
    free(difference);
    return !error->kind;
}

bool sharding_open(Sitting *sitting, Error *error) {
    sitting->store = store_open(option_database(sitting->arguments), STORE_CREATE, error);
    if (!sitting->store || !tournaments_find_if_any(sitting->store, sitting->tournament.name,
                                                    &sitting->tournament.id, error))
        return false;
    if (!sitting->tournament.id)
        return sitting_create(sitting, error);
    Tournament stored;
    bool is_same = tournaments_load(sitting->store, sitting->tournament.id, &stored, error) &&
                   check_same_shard(sitting, &stored, error);
    tournament_free(&stored);
    return is_same && sitting_reopen(sitting, error);
}
