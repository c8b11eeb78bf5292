#include "referee/compare/gate.h"

/* A tenth of the first few pairs is chance, so mid-run the share is of at least this many. */
enum { PAIRS_TO_JUDGE_FAULTS = 100 };

Gate gate_begin(const Tournament *tournament, GateRules rules) {
    return (Gate){.tournament = tournament, .rules = rules};
}

static bool has_fault_of(const GatePair *pair, int version) {
    for (int seat = 0; seat < SEATS; seat++)
        if (reason_is_fault(pair->games[seat].reason) &&
            pair->games[seat].new_won == (version == VERSION_OLD))
            return true;
    return false;
}

bool gate_pair_is_evidence(const GatePair *pair) {
    return !has_fault_of(pair, VERSION_NEW) || !has_fault_of(pair, VERSION_OLD);
}

static void count_faults(Gate *gate, const GatePair *pair) {
    for (const GateGame *game = pair->games; game < pair->games + SEATS; game++) {
        int loser = game->new_won ? VERSION_OLD : VERSION_NEW;
        if (!reason_is_fault(game->reason))
            continue;
        gate->faults[loser][game->reason]++;
        if (!gate->first_fault[loser])
            gate->first_fault[loser] = game->id;
    }
}

static void count_score(Gate *gate, const GatePair *pair) {
    int wins = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        wins += pair->games[seat].new_won;
        gate->wins_by_seat[seat] += pair->games[seat].new_won;
    }
    pair_counts_add(&gate->counts, wins);
    pair_counts_add(&gate->by_size[tournament_opening(gate->tournament, gate->counted).size], wins);
    gate->llr = sprt_llr(&gate->rules.sprt, gate->counts);
}

static GateEnding ending_by_score(const Gate *gate) {
    if (gate->llr >= sprt_upper_bound(&gate->rules.sprt))
        return GATE_ACCEPTED;
    if (gate->llr <= sprt_lower_bound(&gate->rules.sprt))
        return GATE_REJECTED;
    if (gate->counted < gate->tournament->pairs)
        return GATE_OPEN;
    return gate->counted < gate->rules.max_pairs ? GATE_OUT_OF_OPENINGS : GATE_OUT_OF_PAIRS;
}

static GateEnding find_ending(const Gate *gate) {
    if (gate->rules.strict && gate->first_fault[VERSION_NEW])
        return GATE_NEW_FAULTED;
    GateEnding ending = ending_by_score(gate);
    int pairs = ending == GATE_OPEN ? GREATER(gate->counted, PAIRS_TO_JUDGE_FAULTS) : gate->counted;
    return 10 * gate->no_evidence > pairs ? GATE_BOTH_FAULT : ending;
}

void gate_record(Gate *gate, const GameRecord *record) {
    Seat new_seat = record->fixture.players[SEAT_FIRST] == VERSION_NEW ? SEAT_FIRST : SEAT_SECOND;
    if (record->is_void || record->fixture.pair >= gate->tournament->pairs)
        return;
    while (gate->pairs.count <= record->fixture.pair)
        LIST_PUSH(&gate->pairs, (GatePair){0});
    gate->pairs.items[record->fixture.pair].games[new_seat] =
        (GateGame){record->id, record->winner == new_seat, record->reason};
    while (gate->ending == GATE_OPEN && gate->counted < gate->pairs.count) {
        const GatePair *pair = &gate->pairs.items[gate->counted];
        if (!pair->games[SEAT_FIRST].id || !pair->games[SEAT_SECOND].id)
            break;
        count_faults(gate, pair);
        if (gate_pair_is_evidence(pair))
            count_score(gate, pair);
        else
            gate->no_evidence++;
        gate->counted++;
        gate->ending = find_ending(gate);
    }
}

Verdict gate_verdict(const Gate *gate) {
    if (gate->ending == GATE_ACCEPTED)
        return VERDICT_PASS;
    return gate->ending == GATE_REJECTED || gate->ending == GATE_NEW_FAULTED ? VERDICT_FAIL
                                                                             : VERDICT_INCONCLUSIVE;
}

const char *verdict_name(Verdict verdict) {
    return verdict == VERDICT_PASS ? "pass" : verdict == VERDICT_FAIL ? "fail" : "inconclusive";
}

const char *gate_ending_name(GateEnding ending) {
    static const char *const NAMES[] = {
        [GATE_OPEN] = "stopped",
        [GATE_ACCEPTED] = "upper_bound",
        [GATE_REJECTED] = "lower_bound",
        [GATE_NEW_FAULTED] = "strict",
        [GATE_BOTH_FAULT] = "both_fault",
        [GATE_OUT_OF_PAIRS] = "max_pairs",
        [GATE_OUT_OF_OPENINGS] = "openings",
        [GATE_OUT_OF_TIME] = "max_time",
    };
    return NAMES[ending];
}

void gate_free(Gate *gate) {
    free(gate->pairs.items);
}
