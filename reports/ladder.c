/* A match gives its points exactly, so that anyone can check the sums. The plot needs less. */
#include "reports/ladder.h"

enum { MOST_MILESTONES = 100 };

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
    json_add_exact(match, "wins", is_played, challenge->wins);
    json_add_exact(match, "losses", is_played, 2 - challenge->wins);
    json_add_exact(match, "moved", challenge->has_points, challenge->moved);
    json_add_exact(match, "bonus", challenge->has_points, challenge->bonus);
    json_add_exact(match, "challenger_points", challenge->has_points, challenge->points[0]);
    json_add_exact(match, "opponent_points", challenge->has_points, challenge->points[1]);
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

cJSON *ladder_points_json(Store *store, int64_t tournament, int team, Error *error) {
    Milestones milestones = {0};
    challenges_trace_points(store, tournament, team, MOST_MILESTONES, &milestones, error);
    cJSON *path = cJSON_CreateArray();
    FOR_EACH (const Milestone, milestone, &milestones) {
        cJSON *step = cJSON_CreateArray();
        cJSON_AddItemToArray(step, cJSON_CreateString(clock_iso(milestone->at).text));
        cJSON_AddItemToArray(step, cJSON_CreateNumber(json_round(milestone->points, 4)));
        cJSON_AddItemToArray(path, step);
    }
    free(milestones.items);
    return path;
}
