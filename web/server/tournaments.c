/* The list of tournaments, and each one's standings with its rounds, bracket or gate. */
#include "web/server/documents.h"

#include "db/gates.h"
#include "referee/formats/forecast.h"
#include "referee/formats/kinds.h"
#include "reports/gate.h"
#include "reports/standings.h"

#include <math.h>

enum {
    GAMES_THAT_SET_THE_PACE = 500,
    LONGEST_PAUSE_MS = 300000,
    MOST_IN_CROSSTABLE = 100,
    MOST_PATH_POINTS = 1000
};

/* From the pace of the latest games, back to any long pause. Negative if there are too few. */
static double eta_seconds(const Archive *archive, int id) {
    const ArchivedTournament *tournament = &archive->tournaments.items[id];
    int64_t newest = 0, oldest = 0;
    int seen = 0;
    for (int i = tournament->end - 1; i >= tournament->first && seen < GAMES_THAT_SET_THE_PACE;
         i--) {
        const Digest *game = &archive->games.items[i];
        if (game->tournament != id)
            continue;
        if (seen > 1 && oldest - game->ended_ms > LONGEST_PAUSE_MS)
            break;
        newest = seen++ ? newest : game->ended_ms;
        oldest = game->ended_ms;
    }
    return seen < 2 ? -1
                    : (double)GREATER(newest - oldest, 0) / 1000 / (seen - 1) *
                          GREATER(tournament->planned_games - tournament->games, 0);
}

/* In a round-robin everyone has as many games, so the slowest bot's are known to remain. */
static double busiest_time_left(const Archive *archive, int id) {
    const ArchivedTournament *tournament = &archive->tournaments.items[id];
    DigestRange range = archive_digests(archive, id);
    if (!string_equals(tournament->kind, KIND_ROUND_ROBIN) || range.begin == range.end)
        return 0;
    Workload *workloads = NEW_ARRAY(Workload, archive->labels.list.count);
    for (const Digest *game = range.begin; game != range.end; game++) {
        for (int seat = 0; seat < SEATS && game->tournament == id; seat++) {
            workloads[game->names[seat]].games++;
            workloads[game->names[seat]].seconds +=
                (game->total_ms[SEAT_FIRST] + game->total_ms[SEAT_SECOND]) / 1000;
        }
    }
    Micros running_for = clock_calendar() - MILLISECONDS(range.begin->ended_ms);
    double elapsed = (double)running_for / SECONDS(1), longest = 0;
    FOR_EACH (const ArchivedEntrant, entrant, &tournament->entrants) {
        Workload own = workloads[entrant->name];
        double left = forecast_time_left(
            own, elapsed, 2 * tournament->planned_games / tournament->entrants.count - own.games);
        longest = GREATER(longest, left);
    }
    free(workloads);
    return longest;
}

cJSON *document_tournaments(const Archive *archive, int tournament) {
    cJSON *array = cJSON_CreateArray();
    for (int id = archive->tournaments.count - 1; id > 0; id--) {
        const ArchivedTournament *listed = &archive->tournaments.items[id];
        if (!listed->name || (tournament && id != tournament))
            continue;
        bool is_running = !listed->finished_at && store_tournament_is_running(archive->store, id);
        double eta = is_running ? eta_seconds(archive, id) : -1;
        if (eta >= 0)
            eta = fmax(eta, busiest_time_left(archive, id));
        cJSON *row = json_append_object(array);
        json_add_string(row, "name", listed->name);
        json_add_string(row, "kind", listed->kind);
        json_add_string(row, "state",
                        listed->finished_at ? "finished"
                        : is_running        ? "running"
                                            : "stopped");
        cJSON_AddNumberToObject(row, "entrants", listed->entrants.count);
        cJSON_AddNumberToObject(row, "games", listed->games);
        cJSON_AddNumberToObject(row, "planned_games", listed->planned_games);
        cJSON_AddNumberToObject(row, "timeout_ms", listed->timeout_ms);
        json_add_string(row, "started_at", listed->started_at);
        json_add_string(row, "finished_at", listed->finished_at);
        json_add_real(row, "eta_seconds", eta >= 0, eta, 0);
    }
    return array;
}

static void add_labels(cJSON *document, const Standings *standings, bool is_history) {
    cJSON *rating = cJSON_GetObjectItemCaseSensitive(document, "ratings")->child;
    FOR_EACH (const Standing, row, &standings->rows) {
        char *label = name_with_version(row->name, is_history ? row->version : NULL);
        json_add_string(rating, "bot", label);
        rating = rating->next;
        free(label);
    }
}

static void add_crosstable(cJSON *document, const Standings *standings) {
    cJSON *table = cJSON_AddArrayToObject(document, "crosstable");
    int count = LESSER(standings->rows.count, MOST_IN_CROSSTABLE), wins[MOST_IN_CROSSTABLE];
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            wins[j] = standings_wins(standings, standings->rows.items[i].number,
                                     standings->rows.items[j].number);
        cJSON_AddItemToArray(table, cJSON_CreateIntArray(wins, count));
    }
}

static void add_rounds(cJSON *document, const Leaderboard *leaderboard) {
    const Entrant *entrants = leaderboard->tournament.entrants.items;
    cJSON *rounds = cJSON_AddArrayToObject(document, "rounds");
    FOR_EACH (const Match, match, &leaderboard->draws) {
        cJSON *row = json_append_object(rounds);
        cJSON_AddNumberToObject(row, "round", match->round);
        json_add_string(row, "bot", entrants[match->players[0]].name);
        json_add_string(row, "opponent",
                        match->players[1] == NOBODY ? NULL : entrants[match->players[1]].name);
        cJSON_AddNumberToObject(row, "wins", match->wins[0]);
        cJSON_AddNumberToObject(row, "losses", match->wins[1]);
        cJSON_AddNumberToObject(row, "games", match->games);
    }
}

static cJSON *llr_path(const Gate *gate) {
    cJSON *path = cJSON_CreateArray();
    PairCounts counts = {0};
    int stride = gate->counted / (MOST_PATH_POINTS - 2) + 1;
    for (int counted = 0; counted <= gate->counted; counted++) {
        const GatePair *pair = counted > 0 ? &gate->pairs.items[counted - 1] : NULL;
        if (pair && gate_pair_is_evidence(pair))
            pair_counts_add(&counts,
                            pair->games[SEAT_FIRST].new_won + pair->games[SEAT_SECOND].new_won);
        if (counted % stride == 0 || counted == gate->counted)
            cJSON_AddItemToArray(
                path,
                cJSON_CreateDoubleArray(
                    (double[]){counted, json_round(sprt_llr(&gate->rules.sprt, counts), 3)}, 2));
    }
    return path;
}

static void describe_gate(cJSON *object, const Gate *gate) {
    char *new = version_label(gate->tournament, VERSION_NEW),
         *old = version_label(gate->tournament, VERSION_OLD);
    Text sentence = {0};
    if (gate->ending == GATE_OPEN)
        text_format(&sentence, "%s against %s has no verdict yet.", new, old);
    else
        gate_add_sentence(gate, new, old, &sentence, (Output){0});
    json_add_string(object, "new", new);
    json_add_string(object, "old", old);
    json_add_string(object, "verdict",
                    gate->ending == GATE_OPEN ? NULL : verdict_name(gate_verdict(gate)));
    json_add_string(object, "sentence", sentence.bytes);
    gate_add_figures_json(gate, object);
    cJSON_AddItemToObject(object, "path", llr_path(gate));
    text_free(&sentence);
    free(new);
    free(old);
}

static void add_gate(cJSON *document, Store *store, Tournament *tournament, Error *error) {
    GateRules rules = {0};
    tournament_generate_openings(tournament);
    if (!gates_load_rules(store, tournament->id, &rules, error))
        return;
    Gate gate = gate_begin(tournament, rules);
    if (gates_load_games(store, &gate, error))
        describe_gate(cJSON_AddObjectToObject(document, "gate"), &gate);
    gate_free(&gate);
}

cJSON *document_standings(Store *store, int tournament, Error *error) {
    /* Read first, so that the standings are never older than they claim. */
    char *revision = archive_read_revision(store);
    Leaderboard leaderboard;
    cJSON *document = NULL;
    if (tournament ? leaderboard_of_tournament(store, tournament, &leaderboard, error)
                   : leaderboard_of_history(store, &leaderboard, error)) {
        document = standings_json(&leaderboard);
        json_add_string(document, "revision", revision);
        add_labels(document, &leaderboard.standings, tournament == 0);
        add_crosstable(document, &leaderboard.standings);
        if (tournament && tournament_has_rounds(&leaderboard.tournament))
            add_rounds(document, &leaderboard);
        if (leaderboard.tournament.purpose == PURPOSE_GATE)
            add_gate(document, store, &leaderboard.tournament, error);
    }
    leaderboard_free(&leaderboard);
    free(revision);
    if (!error->kind)
        return document;
    cJSON_Delete(document);
    return NULL;
}
