/* Points are given unrounded, since a team that is nearly out has very few. */
#include "reports/ladder.h"

static void add_number(cJSON *object, const char *key, bool is_known, double number) {
    cJSON_AddItemToObject(object, key, is_known ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static void add_match(cJSON *matches, const StoredChallenge *challenge) {
    bool is_played = challenge->ended_at != 0;
    cJSON *match = json_append_object(matches);
    cJSON_AddNumberToObject(match, "id", challenge->id);
    json_add_string(match, "challenger", challenge->teams[0]);
    json_add_string(match, "opponent", challenge->teams[1]);
    json_add_string(match, "state", challenge->state);
    json_add_string(match, "why_lapsed", challenge->why_lapsed);
    json_add_string(match, "accepted_at", clock_iso(challenge->accepted_at).text);
    json_add_string(match, "ended_at", is_played ? clock_iso(challenge->ended_at).text : NULL);
    add_number(match, "wins", is_played, challenge->wins);
    add_number(match, "losses", is_played, 2 - challenge->wins);
    add_number(match, "moved", is_played, challenge->moved);
    add_number(match, "bonus", is_played, challenge->bonus);
    add_number(match, "challenger_points", is_played, challenge->points[0]);
    add_number(match, "opponent_points", is_played, challenge->points[1]);
    cJSON *games = cJSON_AddArrayToObject(match, "games");
    for (size_t i = 0; i < COUNT_OF(challenge->games); i++)
        if (challenge->games[i])
            cJSON_AddItemToArray(games, cJSON_CreateNumber((double)challenge->games[i]));
}

cJSON *ladder_matches_json(Store *store, ChallengeFilter filter, Error *error) {
    StoredChallenges found = {0};
    challenges_find(store, filter, &found, error);
    cJSON *matches = cJSON_CreateArray();
    FOR_EACH (const StoredChallenge, challenge, &found)
        add_match(matches, challenge);
    stored_challenges_free(&found);
    return matches;
}
