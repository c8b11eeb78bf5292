#include "web/server/search.h"

static bool has_players(const Digest *game, const Search *search) {
    const int *labels = search->tournament ? game->names : game->careers;
    for (int seat = 0; seat < SEATS; seat++)
        if ((search->bot == ANY || labels[seat] == search->bot) &&
            (search->opponent == ANY || labels[!seat] == search->opponent) &&
            (search->won == ANY || (game->winner == seat) == search->won))
            return true;
    return false;
}

static bool matches(const Digest *game, const Search *search) {
    return (!search->tournament || game->tournament == search->tournament) &&
           (!search->size || game->size == search->size) &&
           (search->reason == ANY || search->reason == game->reason ||
            (search->reason == ANY_FAULT && reason_is_fault(game->reason))) &&
           has_players(game, search);
}

cJSON *search_games(const Archive *archive, const Search *search, Error *error) {
    cJSON *document = cJSON_CreateObject(), *games = cJSON_CreateArray();
    StoredGame game = {0};
    int total = 0, remaining = 0;
    for (DigestRange range = archive_digests(archive, search->tournament);
         range.end != range.begin && !error->kind;) {
        const Digest *digest = --range.end;
        if (!matches(digest, search))
            continue;
        total++;
        if (digest->id < search->before && remaining++ < search->limit &&
            games_load_another(archive->store, digest->id, &game, error))
            cJSON_AddItemToArray(games, document_game(archive, &game));
    }
    cJSON_AddNumberToObject(document, "total", total);
    json_add_real(document, "next", remaining > search->limit, (double)game.record.id, 0);
    cJSON_AddItemToObject(document, "games", games);
    stored_game_free(&game);
    if (!error->kind)
        return document;
    cJSON_Delete(document);
    return NULL;
}
