#include "reports/gate_words.h"

#include "base/names.h"
#include "base/unicode.h"
#include "reports/replay.h"

#include <math.h>

char *version_label(const Tournament *tournament, int number) {
    const Entrant *entrant = &tournament->entrants.items[number];
    bool has_lineage = entrant->version && entrant->lineage;
    return name_with_version(has_lineage ? entrant->lineage : entrant->name, entrant->version);
}

double pair_counts_percent(PairCounts counts) {
    return (100.0 * counts.won + 50.0 * counts.split) / GREATER(pair_counts_total(counts), 1);
}

static void add_claim(const Gate *gate, const char *new, const char *old, Text *text) {
    const Sprt *sprt = &gate->rules.sprt;
    bool passed = gate->ending == GATE_ACCEPTED;
    text_format(text, "%s: %s is ", passed ? "PASS" : "FAIL", new);
    if (sprt->elo1 <= 0)
        text_format(text, "%s than %s", passed ? "no worse" : "worse", old);
    else if (sprt->elo0 >= 0)
        text_format(text, "%s than %s", passed ? "better" : "no better", old);
    else
        text_format(text, "%s than %s", passed ? "rather better" : "rather worse", old);
    text_format(text, " (the games favour %g Elo over %g).", passed ? sprt->elo1 : sprt->elo0,
                passed ? sprt->elo0 : sprt->elo1);
}

static const char *likely_cause_of_faults(const Gate *gate) {
    int timeouts =
        gate->faults[VERSION_NEW][REASON_TIMEOUT] + gate->faults[VERSION_OLD][REASON_TIMEOUT];
    if (timeouts >= gate->no_evidence)
        return "both think for too long, or the machine is overloaded. Raise --timeout or lower "
               "--instances";
    if (!string_equals(gate->tournament->opening_source, OPENINGS_CORNERS))
        return "they only know corner starts, or share some other bug. kings check will tell";
    return "they share a bug. kings check may find it";
}

static void add_undecided(const Gate *gate, const char *new, const char *old, Text *text) {
    text_add(text, "INCONCLUSIVE: ");
    if (gate->ending == GATE_BOTH_FAULT)
        text_format(
            text,
            "both %s and %s faulted in %d of %d pairs, which are no evidence. Most likely %s.", new,
            old, gate->no_evidence, gate->counted, likely_cause_of_faults(gate));
    else if (gate->ending == GATE_OUT_OF_OPENINGS)
        text_format(text,
                    "%s and %s have played all %d openings, and playing them again would prove "
                    "nothing. %s gives more.",
                    new, old, gate->counted,
                    string_equals(gate->tournament->opening_source, OPENINGS_RANDOM)
                        ? "A wider --sizes"
                        : "--openings random");
    else
        text_format(text, "%s against %s was %s.", new, old,
                    gate->ending == GATE_OUT_OF_PAIRS  ? "undecided at --max-pairs"
                    : gate->ending == GATE_OUT_OF_TIME ? "undecided at --max-time"
                                                       : "stopped before a verdict");
}

void gate_add_sentence(const Gate *gate, const char *new, const char *old, Text *text) {
    if (gate->ending == GATE_NEW_FAULTED)
        text_format(text, "FAIL: %s faulted against %s in game %lld, and --strict allows no fault.",
                    new, old, (long long)gate->first_fault[VERSION_NEW]);
    else
        (gate_verdict(gate) == VERDICT_INCONCLUSIVE ? add_undecided : add_claim)(gate, new, old,
                                                                                 text);
    int pairs = pair_counts_total(gate->counts);
    Rating estimate = sprt_estimate(gate->counts);
    if (pairs > 0)
        text_format(text, " Over %d pair%s it measured %+ld ± %ld Elo.", pairs, plural(pairs),
                    lround(estimate.elo), lround(estimate.error));
    if (gate->ending == GATE_OUT_OF_TIME && gate->counted < gate->rules.min_pairs)
        text_format(text, " A pass needs %d pairs (--min-pairs).", gate->rules.min_pairs);
    if (gate->counted > 0)
        text_format(text, " Faults: %d by %s, %d by %s.", gate_total_faults(gate, VERSION_NEW), new,
                    gate_total_faults(gate, VERSION_OLD), old);
}

static void add_faults_of(const Gate *gate, int version, Text *text) {
    if (!gate->first_fault[version]) {
        text_add(text, "none");
        return;
    }
    const char *separator = "";
    for (Reason reason = 0; reason < REASON_COUNT; reason++) {
        int count = gate->faults[version][reason];
        if (count > 0) {
            text_format(text, "%s%d %s", separator, count, reason_name(reason));
            separator = ", ";
        }
    }
    text_format(text, "; the first is game %lld", (long long)gate->first_fault[version]);
}

void gate_add_faults(const Gate *gate, char *const labels[2], const char *bullet, Text *text) {
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++) {
        text_format(text, "%sFaults of %s: ", bullet, labels[version]);
        add_faults_of(gate, version, text);
        text_add(text, ".\n");
    }
    if (gate->no_evidence > 0)
        text_format(text, "%sLeft out, because both sides faulted: %d pair%s.\n", bullet,
                    gate->no_evidence, plural(gate->no_evidence));
}

PairNumbers gate_lost_pairs(const Gate *gate) {
    PairNumbers lost = {0};
    for (int pair = 0; pair < gate->counted; pair++)
        if (!gate->pairs.items[pair].games[SEAT_FIRST].new_won &&
            !gate->pairs.items[pair].games[SEAT_SECOND].new_won)
            LIST_PUSH(&lost, pair);
    return lost;
}

void gate_add_play_line(const Gate *gate, int pair, Seat seat, Text *text) {
    Fixture fixture = {.round = 1, .pair = pair};
    fixture.players[seat] = VERSION_NEW;
    fixture.players[seat_other(seat)] = VERSION_OLD;
    GameRecord record = tournament_deal(gate->tournament, fixture);
    Text line = {0};
    replay_add_play_line(gate->tournament, &record, &line);
    unicode_escape(text, line.bytes, line.length);
    text_free(&line);
    record_free(&record);
}

void gate_add_lost_openings(const Gate *gate, const char *indent, Text *text) {
    PairNumbers lost = gate_lost_pairs(gate);
    for (int i = 0; i < LESSER(lost.count, LOST_OPENINGS_SHOWN); i++) {
        const GateGame *games = gate->pairs.items[lost.items[i]].games;
        text_format(text, "%s# games %lld and %lld: ", indent, (long long)games[SEAT_FIRST].id,
                    (long long)games[SEAT_SECOND].id);
        opening_write(tournament_opening(gate->tournament, lost.items[i]), text);
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            text_add(text, indent);
            gate_add_play_line(gate, lost.items[i], seat, text);
            text_add(text, "\n");
        }
    }
    if (lost.count > LOST_OPENINGS_SHOWN)
        text_format(text, "%s# and %d more; --json lists them all\n", indent,
                    lost.count - LOST_OPENINGS_SHOWN);
    free(lost.items);
}
