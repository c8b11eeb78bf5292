#include "referee/compare/gate.h"

#include <assert.h>

/* Both sides may fault in the first few pairs by chance. So while the gate is open, the share of
 * such pairs is taken out of at least this many. */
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

static void count_fault(Gate *gate, const GateGame *game) {
    if (!reason_is_fault(game->reason))
        return;
    int loser = game->new_won ? VERSION_OLD : VERSION_NEW;
    gate->faults[loser][game->reason]++;
    if (!gate->first_fault[loser])
        gate->first_fault[loser] = game->id;
}

static void count_faults(Gate *gate, const GatePair *pair) {
    FOR_EACH (const GateGame, game, &pair->void_games)
        count_fault(gate, game);
    for (int seat = 0; seat < SEATS; seat++)
        count_fault(gate, &pair->games[seat]);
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
    if (gate->llr >= sprt_upper_bound(&gate->rules.sprt) && gate->counted >= gate->rules.min_pairs)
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
    bool too_many_left_out =
        100 * (int64_t)gate->no_evidence > gate->rules.both_fault_percent * (int64_t)pairs;
    return too_many_left_out ? GATE_BOTH_FAULT : ending;
}

static void count_finished_pairs(Gate *gate) {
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

void gate_record(Gate *gate, const GameRecord *record) {
    const Fixture *fixture = &record->fixture;
    assert(fixture->pair >= 0);
    if (fixture->pair >= gate->tournament->pairs)
        return;
    while (gate->pairs.count <= fixture->pair)
        LIST_PUSH(&gate->pairs, (GatePair){0});
    GatePair *pair = &gate->pairs.items[fixture->pair];
    Seat new_seat = fixture->players[SEAT_FIRST] == VERSION_NEW ? SEAT_FIRST : SEAT_SECOND;
    GateGame game = {record->id, record->winner == new_seat, record->reason};
    if (record->is_void)
        LIST_PUSH(&pair->void_games, game);
    else
        pair->games[new_seat] = game;
    count_finished_pairs(gate);
}

int gate_total_faults(const Gate *gate, int version) {
    int total = 0;
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        total += gate->faults[version][reason];
    return total;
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
    FOR_EACH (GatePair, pair, &gate->pairs)
        free(pair->void_games.items);
    free(gate->pairs.items);
}
