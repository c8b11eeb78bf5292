/*
 * These rulings touch no game. Each is only a row of `actions`, and is in force until a later row
 * undoes it. Who is disqualified, each entrant's adjustment and whether a tournament is hidden all
 * follow from the rulings in force, through the views _ruled_entrants and _ruled_tournaments. They
 * are copied into columns for the readers' sake. So making a ruling, undoing it and merging it in
 * all end in tournaments_apply_rulings(), and `verify` only has to compare the columns with the
 * views.
 */
#include "db/rulings.h"

#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/bracket.h"

#include <assert.h>
#include <string.h>

static const char *const ACTIONS[] = {[UNDO_DISQUALIFY] = "disqualify",
                                      [UNDO_POINTS] = "points",
                                      [UNDO_RENAME] = "rename",
                                      [UNDO_HIDE] = "hide"};

bool rulings_load(Store *store, int64_t id, PastRuling *ruling, Error *error) {
    *ruling = (PastRuling){0};
    Query *query = sql_query(store,
                             "SELECT tournament, action, coalesce(entrant, -1), points, old_name, "
                             "(SELECT min(id) FROM actions WHERE undoes = a.uid), "
                             "(SELECT min(id) FROM actions WHERE uid = a.undoes) "
                             "FROM actions a WHERE id = ?",
                             WITH(INTEGER(id)));
    while (sql_row(store, query)) {
        *ruling = (PastRuling){.id = id,
                               .tournament = sql_int64(query, 0),
                               .entrant = sql_int(query, 2),
                               .points = sql_int(query, 3),
                               .old_name = string_copy(sql_string(query, 4)),
                               .undone_by = sql_int64(query, 5),
                               .undoes = sql_int64(query, 6)};
        for (UndoKind kind = UNDO_DISQUALIFY; kind < COUNT_OF(ACTIONS); kind++)
            if (string_equals(sql_string(query, 1), ACTIONS[kind]))
                ruling->kind = kind;
    }
    if (!sql_check(store, error))
        return false;
    return ruling->id ||
           REFUSE_FOR(error, CAUSE_NO_SUCH_RULING, "there is no ruling %lld", (long long)id);
}

static int64_t find_in_force(const Actions *actions, UndoKind kind, int number) {
    return sql_integer(actions->store,
                       "SELECT max(id) FROM _rulings_in_force "
                       "WHERE tournament = ? AND entrant IS ? AND action = ?",
                       WITH(INTEGER(actions->tournament.id), INTEGER_IF(number != NOBODY, number),
                            STRING(ACTIONS[kind])));
}

int64_t rulings_latest_rename(const Actions *actions, int number) {
    return find_in_force(actions, UNDO_RENAME, number);
}

static const char *name_of(const Actions *actions, int number) {
    assert(number >= 0 && number < actions->tournament.entrants.count);
    return actions->tournament.entrants.items[number].name;
}

static const char *fate_of_results(const Tournament *tournament) {
    if (tournament_has_bracket(tournament))
        return "its latest tie goes to its opponent, and the ties before that stand";
    if (tournament_draws_from_results(tournament))
        return "whoever was paired with it scores that round as a bye";
    if (tournament_ranking(tournament) == RANK_AS_LADDER)
        return "each team gets back the points that it lost to it";
    return "the others are ranked as if it had not entered";
}

void rulings_disqualify(Actions *actions, int number) {
    actions->affects_results = true;
    actions_log(actions, ACTIONS[UNDO_DISQUALIFY], number,
                string_format("%s is disqualified", name_of(actions, number)));
    LIST_PUSH(&actions->done,
              string_copy("it plays no more and is ranked last. Its games are kept, but give "
                          "nobody a win, a loss or a rating"));
    LIST_PUSH(&actions->done, string_copy(fate_of_results(&actions->tournament)));
    tournaments_apply_rulings(actions->store, actions->tournament.id);
}

void rulings_give_points(Actions *actions, int number, int points) {
    actions->affects_points = true;
    int64_t action = actions_log(
        actions, ACTIONS[UNDO_POINTS], number,
        string_format("%s%s %s %d point%s", actions->undoes ? "that ruling is undone, so " : "",
                      name_of(actions, number), points > 0 ? "gains" : "loses", abs(points),
                      plural(abs(points))));
    sql_run(actions->store, "UPDATE actions SET points = ? WHERE id = ?",
            WITH(INTEGER(points), INTEGER(action)));
    tournaments_apply_rulings(actions->store, actions->tournament.id);
}

void rulings_hide(Actions *actions) {
    actions_log(actions, ACTIONS[UNDO_HIDE], NOBODY,
                string_format("%s is hidden from the pages and from all history",
                              actions->tournament.name));
    tournaments_apply_rulings(actions->store, actions->tournament.id);
}

/* Undoing. */

/* Two copies of a database may each have made the ruling before they were merged, so this undoes
 * all that are in force. Takes over the sentence, and returns the last action that it logs. */
static int64_t undo_all(Actions *actions, const PastRuling *ruling, const char *action,
                        char *sentence) {
    int64_t logged = 0;
    while ((actions->undoes = find_in_force(actions, ruling->kind, ruling->entrant)))
        logged = actions_log(actions, action, ruling->entrant, string_copy(sentence));
    free(sentence);
    tournaments_apply_rulings(actions->store, actions->tournament.id);
    return logged;
}

/* Voids the ties that were drawn with somebody else in the place of one who is back. */
static void redraw_bracket(Actions *actions, int64_t action) {
    Store *store = actions->store;
    Schedule *schedule = schedules_derive(store, actions->tournament.id);
    if (!schedule)
        return;
    Matches *matches = &schedule->matches;
    for (const Match *stray; (stray = bracket_find_stray(&schedule->tournament, matches));) {
        sql_run(store,
                "UPDATE matches SET voided_by = ? WHERE voided_by IS NULL "
                "AND (tournament, round, slot, first_pair) = (?, ?, ?, ?)",
                WITH(INTEGER(action), INTEGER(actions->tournament.id), INTEGER(stray->round),
                     INTEGER(stray->slot), INTEGER(stray->first_pair)));
        int place = (int)(stray - matches->items);
        matches->count--;
        memmove(&matches->items[place], stray + 1,
                (size_t)(matches->count - place) * sizeof *stray);
    }
    schedule_free(schedule);
    int games = actions_void_games_of_ties(actions, action);
    if (games > 0)
        LIST_PUSH(&actions->done, string_format("%d game%s played in its place %s void", games,
                                                plural(games), games == 1 ? "is" : "are"));
}

/* A hosted match that has begun is forfeited by a team that is disqualified. */
static void void_forfeits(Actions *actions, const PastRuling *ruling, Error *error) {
    GameIds games = {0};
    Query *query = sql_query(
        actions->store,
        "SELECT id FROM games INDEXED BY faults_by_loser WHERE tournament = ?1 "
        "AND CASE winner_seat WHEN 0 THEN second ELSE first END = ?2 "
        "AND reason <> 'capture' AND reason <> 'trapped' AND by_withdrawal AND voided_by IS NULL "
        "AND ended_ms >= (SELECT at_ms FROM actions WHERE id = ?3) "
        "AND NOT (SELECT withdrawn FROM entrants WHERE tournament = ?1 AND number = ?2)",
        WITH(INTEGER(ruling->tournament), INTEGER(ruling->entrant), INTEGER(ruling->id)));
    while (sql_row(actions->store, query))
        LIST_PUSH(&games, sql_int64(query, 0));
    if (games.count > 0)
        actions_void(actions, &games, error);
    free(games.items);
}

static void reinstate(Actions *actions, const PastRuling *ruling, Error *error) {
    actions->affects_results = true;
    int64_t action = undo_all(actions, ruling, "reinstate",
                              string_format("%s is no longer disqualified, and its games count",
                                            name_of(actions, ruling->entrant)));
    if (tournament_has_bracket(&actions->tournament))
        redraw_bracket(actions, action);
    if (tournament_is_hosted(&actions->tournament))
        void_forfeits(actions, ruling, error);
}

void rulings_undo(Actions *actions, const PastRuling *ruling, Error *error) {
    assert(ruling->kind != UNDO_NOTHING && ruling->kind != UNDO_RENAME);
    if (ruling->kind == UNDO_DISQUALIFY) {
        reinstate(actions, ruling, error);
    } else if (ruling->kind == UNDO_HIDE) {
        undo_all(actions, ruling, "show",
                 string_format("%s is no longer hidden", actions->tournament.name));
    } else {
        actions->undoes = ruling->id;
        rulings_give_points(actions, ruling->entrant, -ruling->points);
    }
}
