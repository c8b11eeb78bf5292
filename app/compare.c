#include "app/compare.h"

#include "app/play.h"
#include "db/gates.h"

/* In a stored gate a limit may only rise: a lower one would throw away pairs that have been
 * counted. */
static bool set_limit(int *limit, int given, bool is_stored, Cause cause, Error *error) {
    if (given && is_stored && given < *limit)
        return REFUSE_FOR(error, cause, "can be raised from %d, but not lowered", *limit);
    *limit = given ? given : *limit;
    return true;
}

static bool apply_budget(GateBudget budget, Tournament *tournament, GateRules *rules,
                         Error *error) {
    bool is_stored = tournament->id != 0;
    if (!set_limit(&rules->min_pairs, budget.min_pairs, is_stored, CAUSE_BAD_MIN_PAIRS, error))
        return false;
    if (!set_limit(&rules->max_pairs, budget.max_pairs, is_stored, CAUSE_BAD_MAX_PAIRS, error))
        return false;
    if (rules->min_pairs > rules->max_pairs) {
        error_because(error, ERROR_INPUT, CAUSE_MIN_ABOVE_MAX, "(%d) must not be above",
                      rules->min_pairs);
        error->subject = string_format("(%d)", rules->max_pairs);
        return false;
    }
    if (rules->min_pairs > tournament->openings.count)
        return REFUSE_FOR(error, CAUSE_BAD_MIN_PAIRS,
                          "is %d, but each pair needs its own opening and there are only %d",
                          rules->min_pairs, tournament->openings.count);
    if (budget.max_time_ms)
        rules->max_time_ms = budget.max_time_ms;
    tournament->pairs = LESSER(rules->max_pairs, tournament->openings.count);
    return true;
}

static bool count_in_gate(void *context, const GameRecord *record) {
    Gate *gate = context;
    gate_record(gate, record);
    return gate->ending == GATE_OPEN;
}

/* The tournament is new if it has no id. */
bool gate_run(Session *session, Tournament *tournament, GateRules rules, GateBudget budget,
              Gate *gate, Error *error) {
    bool is_new = !tournament->id;
    *gate = (Gate){0};
    if (!apply_budget(budget, tournament, &rules, error))
        return false;
    *gate = gate_begin(tournament, rules);
    if (!(is_new ? session_create(session, tournament, &rules, error)
                 : session_reopen(session, tournament, error)))
        return false;
    if (!gates_load_games(session->store, gate, error) || !gates_save(session->store, gate, error))
        return false;
    PlayHooks hooks = {count_in_gate, .context = gate, .gate = gate,
                       .max_time_ms = rules.max_time_ms};
    if (gate->ending == GATE_OPEN && !play_alone(session, tournament, is_new, &hooks, error))
        return false;
    if (gate->ending == GATE_OPEN)
        gate->ending = GATE_OUT_OF_TIME;
    return gates_save(session->store, gate, error);
}

bool gate_resume(Session *session, Tournament *tournament, GateBudget budget, Gate *gate,
                 Error *error) {
    GateRules rules = {0};
    *gate = (Gate){0};
    tournament_generate_openings(tournament);
    if (!gates_load_rules(session->store, tournament->id, &rules, error))
        return false;
    return gate_run(session, tournament, rules, budget, gate, error);
}

static bool count_in_diff(void *context, const GameRecord *record) {
    Diff *diff = context;
    diff_record(diff, record);
    return diff->result != DIFF_NOT_DETERMINISTIC;
}

bool diff_run(Session *session, Tournament *tournament, Diff *diff, Error *error) {
    tournament->pairs = LESSER(tournament->pairs, tournament->openings.count);
    if (!session_create(session, tournament, NULL, error))
        return false;
    return play_alone(session, tournament, true, &(PlayHooks){count_in_diff, .context = diff},
                      error);
}
