#include "db/analyses.h"

#include "db/sql.h"

#include <cJSON.h>
#include <string.h>

bool analyses_save(Store *store, const GameRecord *record, const Analysis *analysis,
                   const char *judge, Error *error) {
    Text better = {0}, bad = {0}, scores = {0};
    moves_write(&analysis->better, " ", &better);
    moves_write(&analysis->bad, " ", &bad);
    for (int i = 0; i <= record->plies; i++) {
        text_add(&scores, i ? "," : "[");
        if (analysis->scores[i] == NO_SCORE)
            text_add(&scores, "null");
        else
            text_format(&scores, "%d", analysis->scores[i]);
    }
    text_add(&scores, "]");
    sql_begin_writing(store);
    sql_run(store,
            "REPLACE INTO analyses (game, judge, verdict, ply, better, bad, cost, lost_from, "
            "unknown_at, scores, effort, nodes, seconds) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(INTEGER(record->id), STRING(judge), STRING(finding_name(analysis->finding)),
                 INTEGER(analysis->ply), STRING(text_string(&better)), STRING(text_string(&bad)),
                 INTEGER(analysis->cost), INTEGER(analysis->lost_from),
                 INTEGER(analysis->unknown_at), STRING(text_string(&scores)),
                 INTEGER(analysis->effort), INTEGER(analysis->nodes), REAL(analysis->seconds)));
    text_free(&better);
    text_free(&bad);
    text_free(&scores);
    return sql_end(store, error);
}

static bool read_moves(const char *text, int size, Moves *moves) {
    char *copy = string_copy(text), *rest = copy;
    bool valid = true;
    while (valid && rest && *rest)
        valid = moves->count < DIRECTIONS &&
                square_parse(strsep(&rest, " "), size, &moves->to[moves->count++]);
    free(copy);
    return valid;
}

static bool read_scores(const char *text, int plies, int16_t *scores) {
    cJSON *array = cJSON_Parse(text);
    bool valid = cJSON_GetArraySize(array) == plies + 1;
    for (const cJSON *item = valid ? array->child : NULL; item && valid; item = item->next) {
        bool is_score =
            cJSON_IsNumber(item) && item->valueint >= SCORE_LOST && item->valueint <= SCORE_WON;
        valid = is_score || cJSON_IsNull(item);
        *scores++ = (int16_t)(is_score ? item->valueint : NO_SCORE);
    }
    cJSON_Delete(array);
    return valid;
}

bool analyses_find(Store *store, const GameRecord *record, const char *judge, Analysis *analysis) {
    Query *row = sql_query(store,
                           "SELECT verdict, better, bad, scores, ply, cost, lost_from, unknown_at, "
                           "effort, nodes, seconds, judge = 'search 1' FROM analyses "
                           "WHERE game = ?1 AND (?2 IS NULL OR judge = ?2)",
                           WITH(INTEGER(record->id), STRING(judge)));
    if (!sql_row(store, row))
        return false;
    *analysis = (Analysis){.ply = sql_int(row, 4),
                           .cost = sql_int(row, 5),
                           .lost_from = sql_int(row, 6),
                           .unknown_at = sql_int(row, 7),
                           .has_bare_scores = sql_int(row, 11),
                           .effort = sql_int(row, 8),
                           .nodes = sql_int64(row, 9),
                           .seconds = sqlite3_column_double(row, 10)};
    bool valid = finding_parse(sql_string(row, 0), &analysis->finding) &&
                 read_moves(sql_string(row, 1), record->opening.size, &analysis->better) &&
                 read_moves(sql_string(row, 2), record->opening.size, &analysis->bad) &&
                 read_scores(sql_string(row, 3), record->plies, analysis->scores);
    sql_done(row);
    return valid && analysis_fits(analysis, record);
}

bool analyses_is_damaged(Store *store, const GameRecord *record) {
    return sql_integer(store, "SELECT 1 FROM analyses WHERE game = ?", WITH(INTEGER(record->id))) &&
           !analyses_find(store, record, NULL, &(Analysis){0});
}
