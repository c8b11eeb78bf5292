/*
 * Every form of the report is built from the same pieces, which come first in this file: the
 * verdict as a sentence, each side's faults, and the openings that the new version lost from both
 * seats. The forms follow: a status line, text, JSON, and Markdown and JUnit for CI.
 */
#include "reports/gate.h"

#include "base/unicode.h"
#include "referee/formats/label.h"
#include "reports/replay.h"
#include "reports/table.h"

#include <math.h>
#include <string.h>

enum { LOST_OPENINGS_SHOWN = 20, GAUGE_WIDTH = 11 };

char *version_label(const Tournament *tournament, int number) {
    const Entrant *entrant = &tournament->entrants.items[number];
    bool has_lineage = entrant->version && entrant->lineage;
    return name_with_version(has_lineage ? entrant->lineage : entrant->name, entrant->version);
}

static double pair_counts_percent(PairCounts counts) {
    return (100.0 * counts.won + 50.0 * counts.split) / GREATER(pair_counts_total(counts), 1);
}

/* What a pass or a fail means depends on which side of zero the two hypotheses lie. */
static void add_claim(const Gate *gate, const char *new, const char *old, Text *text) {
    const Sprt *sprt = &gate->rules.sprt;
    bool passed = gate->ending == GATE_ACCEPTED;
    const char *relation = passed ? "rather better" : "rather worse";
    if (sprt->elo1 <= 0)
        relation = passed ? "no worse" : "worse";
    else if (sprt->elo0 >= 0)
        relation = passed ? "better" : "no better";
    text_format(text, "%s: %s is %s than %s (the games favour %g Elo over %g).",
                passed ? "PASS" : "FAIL", new, relation, old, passed ? sprt->elo1 : sprt->elo0,
                passed ? sprt->elo0 : sprt->elo1);
}

static void add_shared_cause(const Gate *gate, Text *text, Output output) {
    int timeouts =
        gate->faults[VERSION_NEW][REASON_TIMEOUT] + gate->faults[VERSION_OLD][REASON_TIMEOUT];
    if (timeouts >= gate->no_evidence)
        text_format(text, "both think for too long, or the machine is overloaded.%s",
                    output_hint(output, HINT_BOTH_TIME_OUT));
    else if (!string_equals(gate->tournament->opening_source, OPENINGS_CORNERS))
        text_format(text, "they only know corner starts, or share some other bug.%s",
                    output_hint(output, HINT_CORNERS_OR_BUG));
    else
        text_format(text, "they share a bug.%s", output_hint(output, HINT_SHARED_BUG));
}

static void add_undecided(const Gate *gate, const char *new, const char *old, Text *text,
                          Output output) {
    text_add(text, "INCONCLUSIVE: ");
    if (gate->ending == GATE_BOTH_FAULT) {
        text_format(
            text,
            "both %s and %s faulted in %d of %d pairs, so those pairs prove nothing. Most likely ",
            new, old, gate->no_evidence, gate->counted);
        add_shared_cause(gate, text, output);
    } else if (gate->ending == GATE_OUT_OF_OPENINGS) {
        bool is_random = string_equals(gate->tournament->opening_source, OPENINGS_RANDOM);
        text_format(text,
                    "%s and %s have played all %d openings, and playing them again would prove "
                    "nothing. %s gives more.",
                    new, old, gate->counted,
                    output_hint(output, is_random ? HINT_MORE_SIZES : HINT_RANDOM_OPENINGS));
    } else if (gate->ending == GATE_OPEN) {
        text_format(text, "%s against %s was stopped before a verdict.", new, old);
    } else {
        Hint limit = gate->ending == GATE_OUT_OF_PAIRS ? HINT_PAIR_LIMIT : HINT_TIME_LIMIT;
        text_format(text, "%s against %s was undecided at %s.", new, old,
                    output_hint(output, limit));
    }
}

void gate_add_sentence(const Gate *gate, const char *new, const char *old, Text *text,
                       Output output) {
    if (gate->ending == GATE_NEW_FAULTED)
        text_format(text, "FAIL: %s faulted against %s in game %lld, and %s allows no fault.", new,
                    old, (long long)gate->first_fault[VERSION_NEW],
                    output_hint(output, HINT_STRICT));
    else if (gate_verdict(gate) == VERDICT_INCONCLUSIVE)
        add_undecided(gate, new, old, text, output);
    else
        add_claim(gate, new, old, text);
    int pairs = pair_counts_total(gate->counts);
    Rating estimate = sprt_estimate(gate->counts);
    if (pairs > 0)
        text_format(text, " Over %d pair%s it measured %+ld ± %ld Elo.", pairs, plural(pairs),
                    lround(estimate.elo), lround(estimate.error));
    if (gate->ending == GATE_OUT_OF_TIME && gate->counted < gate->rules.min_pairs)
        text_format(text, " A pass needs %d pairs%s.", gate->rules.min_pairs,
                    output_hint(output, HINT_MIN_PAIRS));
    if (gate->counted > 0)
        text_format(text, " Faults: %d by %s, %d by %s.", gate_total_faults(gate, VERSION_NEW), new,
                    gate_total_faults(gate, VERSION_OLD), old);
}

static void add_faults(const Gate *gate, char *const labels[2], const char *bullet, Text *text) {
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++) {
        text_format(text, "%sFaults of %s: ", bullet, labels[version]);
        const char *separator = "";
        for (Reason reason = 0; reason < REASON_COUNT; reason++) {
            int count = gate->faults[version][reason];
            if (count > 0) {
                text_format(text, "%s%d %s", separator, count, reason_name(reason));
                separator = ", ";
            }
        }
        if (gate->first_fault[version])
            text_format(text, "; the first is game %lld.\n", (long long)gate->first_fault[version]);
        else
            text_add(text, "none.\n");
    }
    if (gate->no_evidence > 0)
        text_format(text, "%sLeft out, because both sides faulted: %d pair%s.\n", bullet,
                    gate->no_evidence, plural(gate->no_evidence));
}

static void add_seats(const Gate *gate, const char *bullet, Text *text) {
    int pairs = pair_counts_total(gate->counts);
    text_format(text, "%sGames won: %d of %d from the first seat, %d of %d from the second.\n",
                bullet, gate->wins_by_seat[SEAT_FIRST], pairs, gate->wins_by_seat[SEAT_SECOND],
                pairs);
}

static bool lost_both(const GateGame games[SEATS]) {
    return !games[SEAT_FIRST].new_won && !games[SEAT_SECOND].new_won;
}

int64_t gate_telling_loss(const Gate *gate) {
    if (gate->first_fault[VERSION_NEW])
        return gate->first_fault[VERSION_NEW];
    int64_t any = 0;
    for (int pair = 0; pair < gate->counted; pair++) {
        const GateGame *games = gate->pairs.items[pair].games;
        if (lost_both(games))
            return games[SEAT_FIRST].id;
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
            any = any || games[seat].new_won ? any : games[seat].id;
    }
    return any;
}

/* The shell line for the game of that pair in which NEW had `seat`. */
static void add_play_line(const Gate *gate, int pair, Seat seat, OutputFormat format, Text *text) {
    Fixture fixture = {.round = 1, .pair = pair};
    fixture.players[seat] = VERSION_NEW;
    fixture.players[seat_other(seat)] = VERSION_OLD;
    GameRecord record = tournament_deal(gate->tournament, fixture);
    Text line = {0};
    if (format == OUTPUT_TEXT)
        replay_add_play_line(gate->tournament, &record, &line);
    else
        replay_add_stored_play_line(gate->tournament, &record, &line);
    unicode_escape(text, line.bytes, line.length);
    text_free(&line);
    record_free(&record);
}

/* Adds the first few openings that NEW lost from both seats, as a shell script. */
static void add_lost_openings(const Gate *gate, Text *text, Output output) {
    int lost = 0;
    for (int pair = 0; pair < gate->counted; pair++) {
        const GateGame *games = gate->pairs.items[pair].games;
        lost += lost_both(games);
        if (!lost_both(games) || lost > LOST_OPENINGS_SHOWN)
            continue;
        text_format(text, "# games %lld and %lld: ", (long long)games[SEAT_FIRST].id,
                    (long long)games[SEAT_SECOND].id);
        position_line_write(&(PositionLine){openings_line(&gate->tournament->openings, pair)},
                            text);
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            add_play_line(gate, pair, seat, OUTPUT_TEXT, text);
            text_add(text, "\n");
        }
    }
    if (lost > LOST_OPENINGS_SHOWN)
        text_format(text, "# and %d more%s\n", lost - LOST_OPENINGS_SHOWN,
                    output_hint(output, HINT_FULL_LIST));
}

char *gate_status_line(const Gate *gate) {
    double lower = sprt_lower_bound(&gate->rules.sprt), upper = sprt_upper_bound(&gate->rules.sprt);
    double share = (gate->llr - lower) / (upper - lower);
    int mark = (int)lround((GAUGE_WIDTH - 1) * GREATER(0, LESSER(share, 1)));
    Rating estimate = sprt_estimate(gate->counts);
    Text line = {0};
    text_format(&line, "lost %d split %d won %d  Elo %+ld ± %ld  LLR %.2f [%.2f ",
                gate->counts.lost, gate->counts.split, gate->counts.won, lround(estimate.elo),
                lround(estimate.error), gate->llr, lower);
    text_repeat(&line, "─", mark);
    text_add(&line, "●");
    text_repeat(&line, "─", GAUGE_WIDTH - 1 - mark);
    text_format(&line, " %.2f]", upper);
    return text_take(&line);
}

static void add_counts(Table *table, PairCounts counts) {
    table_cell(table, "%d", counts.lost);
    table_cell(table, "%d", counts.split);
    table_cell(table, "%d", counts.won);
    table_cell(table, "%.1f%%", pair_counts_percent(counts));
}

static void print_sizes(const Gate *gate, Output output) {
    Table table = {.output = output};
    table_columns(&table, ">Size|>Pairs lost|>Split|>Won|>Score");
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            table_cell(&table, "%d", size);
            add_counts(&table, gate->by_size[size]);
        }
    }
    table_cell(&table, "All");
    add_counts(&table, gate->counts);
    table_print(&table);
}

/* With all eight sizes this still fits a screen, so the lost openings are left to the other forms.
 */
static void print_text(const Gate *gate, Output output) {
    Label new = entrant_label(gate->tournament, VERSION_NEW),
          old = entrant_label(gate->tournament, VERSION_OLD);
    char *labels[] = {new.text, old.text};
    Text text = {0};
    int pairs = pair_counts_total(gate->counts);
    if (pairs > 0) {
        print_sizes(gate, output);
        text_add(&text, "\n");
        add_seats(gate, "", &text);
    }
    add_faults(gate, labels, "", &text);
    output_print(output, "%sLLR %.2f, with bounds %.2f and %.2f.\n\n", text_string(&text),
                 gate->llr, sprt_lower_bound(&gate->rules.sprt),
                 sprt_upper_bound(&gate->rules.sprt));
    text_clear(&text);
    gate_add_sentence(gate, labels[VERSION_NEW], labels[VERSION_OLD], &text, output);
    output_paragraph(output, "%s", text.bytes);
    text_free(&text);
}

static void add_counts_json(cJSON *object, PairCounts counts) {
    cJSON_AddNumberToObject(object, "lost", counts.lost);
    cJSON_AddNumberToObject(object, "split", counts.split);
    cJSON_AddNumberToObject(object, "won", counts.won);
}

static void add_breakdown_json(cJSON *object, const Gate *gate) {
    cJSON *sizes = cJSON_AddArrayToObject(object, "by_size"),
          *seats = cJSON_AddObjectToObject(object, "by_seat");
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            cJSON *row = json_append_object(sizes);
            cJSON_AddNumberToObject(row, "size", size);
            add_counts_json(row, gate->by_size[size]);
        }
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        cJSON *row = cJSON_AddObjectToObject(seats, seat_name(seat));
        cJSON_AddNumberToObject(row, "won", gate->wins_by_seat[seat]);
        cJSON_AddNumberToObject(row, "lost",
                                pair_counts_total(gate->counts) - gate->wins_by_seat[seat]);
    }
}

static void add_faults_json(cJSON *faults, const Gate *gate) {
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++) {
        cJSON *row = cJSON_AddObjectToObject(faults, version == VERSION_NEW ? "new" : "old");
        for (Reason reason = 0; reason < REASON_COUNT; reason++)
            if (gate->faults[version][reason] > 0)
                cJSON_AddNumberToObject(row, reason_name(reason), gate->faults[version][reason]);
    }
}

static void add_lost_openings_json(cJSON *array, const Gate *gate) {
    for (int pair = 0; pair < gate->counted; pair++) {
        const GateGame *played = gate->pairs.items[pair].games;
        if (!lost_both(played))
            continue;
        Line given = openings_line(&gate->tournament->openings, pair);
        Opening opening = given.opening;
        cJSON *row = json_append_object(array);
        cJSON_AddNumberToObject(row, "size", opening.size);
        json_add_string(row, "first_start", square_name(opening.starts[SEAT_FIRST]).text);
        json_add_string(row, "second_start", square_name(opening.starts[SEAT_SECOND]).text);
        Text position = {0};
        line_write(&given, &position);
        json_add_string(row, "position", text_string(&position));
        text_free(&position);
        cJSON *games = cJSON_AddArrayToObject(row, "games"),
              *replays = cJSON_AddArrayToObject(row, "replay");
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            Text line = {0};
            add_play_line(gate, pair, seat, OUTPUT_JSON, &line);
            cJSON_AddItemToArray(games, cJSON_CreateNumber((double)played[seat].id));
            cJSON_AddItemToArray(replays, cJSON_CreateString(line.bytes));
            text_free(&line);
        }
    }
}

void gate_add_figures_json(const Gate *gate, cJSON *object) {
    Rating estimate = sprt_estimate(gate->counts);
    bool measured = pair_counts_total(gate->counts) > 0;
    json_add_real(object, "llr", true, gate->llr, 6);
    json_add_real(object, "lower_bound", true, sprt_lower_bound(&gate->rules.sprt), 6);
    json_add_real(object, "upper_bound", true, sprt_upper_bound(&gate->rules.sprt), 6);
    json_add_real(object, "elo", measured, estimate.elo, 3);
    json_add_real(object, "error", measured, estimate.error, 3);
    add_counts_json(cJSON_AddObjectToObject(object, "pairs"), gate->counts);
    cJSON_AddNumberToObject(object, "no_evidence", gate->no_evidence);
    add_faults_json(cJSON_AddObjectToObject(object, "faults"), gate);
}

static cJSON *gate_json(const Gate *gate, Output output) {
    char *labels[] = {version_label(gate->tournament, VERSION_NEW),
                      version_label(gate->tournament, VERSION_OLD)};
    cJSON *object = cJSON_CreateObject();
    Text sentence = {0};
    gate_add_sentence(gate, labels[VERSION_NEW], labels[VERSION_OLD], &sentence, output);
    json_add_string(object, "verdict", verdict_name(gate_verdict(gate)));
    json_add_string(object, "ending", gate_ending_name(gate->ending));
    json_add_string(object, "sentence", sentence.bytes);
    json_add_string(object, "tournament", gate->tournament->name);
    json_add_seed(object, gate->tournament->seed);
    json_add_string(object, "new", labels[VERSION_NEW]);
    json_add_string(object, "old", labels[VERSION_OLD]);
    gate_add_figures_json(gate, object);
    add_breakdown_json(object, gate);
    add_lost_openings_json(cJSON_AddArrayToObject(object, "lost_openings"), gate);
    text_free(&sentence);
    free(labels[VERSION_NEW]);
    free(labels[VERSION_OLD]);
    return object;
}

void gate_report(const Gate *gate, Output output) {
    if (output.format == OUTPUT_TEXT)
        print_text(gate, output);
    else
        data_print(gate_json(gate, output), "by_size", output);
}

/* GitHub refuses a comment of over 65,536 characters. */
enum { MARKDOWN_LIST_BYTES = 50000 };

static int longest_backtick_run(const char *string) {
    size_t longest = 0;
    for (; (string = strchr(string, '`')); string += strspn(string, "`"))
        longest = GREATER(longest, strspn(string, "`"));
    return (int)longest;
}

/* Inside code, a name can be neither markup, nor HTML, nor an @mention. Caller frees. */
static char *code_span(const char *name) {
    int ticks = longest_backtick_run(name);
    Text span = {0};
    text_repeat(&span, "`", ticks + 1);
    text_add(&span, ticks ? " " : "");
    unicode_escape(&span, name, strlen(name));
    text_add(&span, ticks ? " " : "");
    text_repeat(&span, "`", ticks + 1);
    return text_take(&span);
}

/* The fence is longer than any run of backticks inside it. Long text is cut at a line end. */
static void add_code_block(Text *text, const char *lines) {
    int ticks = GREATER(longest_backtick_run(lines) + 1, 3);
    size_t length = strlen(lines);
    while (length > MARKDOWN_LIST_BYTES ||
           (length < strlen(lines) && length > 0 && lines[length] != '\n'))
        length--;
    text_repeat(text, "`", ticks);
    text_add(text, "\n");
    unicode_escape_lines(text, lines, length);
    text_add(text, length > 0 && lines[length - 1] == '\n' ? "" : "\n");
    text_repeat(text, "`", ticks);
    text_add(text, "\n");
}

static void add_markdown_counts(Text *text, PairCounts counts) {
    text_format(text, " | %d | %d | %d | %.1f%% |\n", counts.lost, counts.split, counts.won,
                pair_counts_percent(counts));
}

static void add_markdown_results(const Gate *gate, Text *text) {
    text_add(text, "| Size | Pairs lost | Split | Won | Score |\n|--:|--:|--:|--:|--:|\n");
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            text_format(text, "| %d", size);
            add_markdown_counts(text, gate->by_size[size]);
        }
    }
    text_add(text, "| **All**");
    add_markdown_counts(text, gate->counts);
    text_add(text, "\n");
    add_seats(gate, "- ", text);
}

static void add_outcome(const Gate *gate, const char *new, const char *old, const char *trouble,
                        Text *text, Output output) {
    if (trouble && gate->ending == GATE_OPEN)
        text_format(text, "ERROR: %s against %s could not be played to a verdict.", new, old);
    else
        gate_add_sentence(gate, new, old, text, output);
}

char *gate_markdown(const Gate *gate, const char *trouble, Output output) {
    char *spans[2];
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++)
        spans[version] = code_span(entrant_label(gate->tournament, version).text);
    Text text = {0}, lost = {0};
    text_format(&text, "### Kings gate: %s\n\n",
                trouble ? "error" : verdict_name(gate_verdict(gate)));
    add_outcome(gate, spans[VERSION_NEW], spans[VERSION_OLD], trouble, &text, output);
    text_add(&text, "\n\n");
    if (trouble) {
        add_code_block(&text, trouble);
        text_add(&text, "\n");
    }
    if (pair_counts_total(gate->counts) > 0)
        add_markdown_results(gate, &text);
    add_faults(gate, spans, "- ", &text);
    text_format(&text, "- LLR %.2f, with bounds %.2f and %.2f. Seed %llu.\n", gate->llr,
                sprt_lower_bound(&gate->rules.sprt), sprt_upper_bound(&gate->rules.sprt),
                (unsigned long long)gate->tournament->seed);
    add_lost_openings(gate, &lost, output);
    if (lost.length > 0) {
        text_format(&text, "\n<details><summary>Openings lost from both seats: %d</summary>\n\n",
                    gate->counts.lost);
        add_code_block(&text, lost.bytes);
        text_add(&text, "\n</details>\n");
    }
    text_free(&lost);
    free(spans[VERSION_NEW]);
    free(spans[VERSION_OLD]);
    return text_take(&text);
}

char *gate_junit(const Gate *gate, const char *trouble, Output output) {
    Label labels[] = {entrant_label(gate->tournament, VERSION_NEW),
                      entrant_label(gate->tournament, VERSION_OLD)};
    char *new = labels[VERSION_NEW].text, *old = labels[VERSION_OLD].text;
    Text xml = {0}, sentence = {0}, details = {0};
    add_outcome(gate, new, old, trouble, &sentence, output);
    text_format(&details, "%s\n%s%s", sentence.bytes, trouble ? trouble : "", trouble ? "\n" : "");
    text_format(&details, "Pairs lost %d, split %d, won %d. LLR %.2f.\n", gate->counts.lost,
                gate->counts.split, gate->counts.won, gate->llr);
    add_faults(gate, (char *[]){new, old}, "", &details);
    add_lost_openings(gate, &details, output);
    /* Undecided is an error, not a skip: the exit code is not 0, and the report must agree. */
    Verdict verdict = trouble ? VERDICT_INCONCLUSIVE : gate_verdict(gate);
    const char *element = verdict == VERDICT_PASS   ? "system-out"
                          : verdict == VERDICT_FAIL ? "failure"
                                                    : "error";
    text_format(&xml,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
                "name=\"kings gate\" tests=\"1\" failures=\"%d\" errors=\"%d\" skipped=\"0\">\n    "
                "<testcase classname=\"kings.gate\" name=\"",
                verdict == VERDICT_FAIL, verdict == VERDICT_INCONCLUSIVE);
    xml_add_text(&xml, new);
    text_add(&xml, " against ");
    xml_add_text(&xml, old);
    text_format(&xml, "\">\n      <%s", element);
    if (verdict != VERDICT_PASS) {
        text_format(&xml, " type=\"%s\" message=\"", gate_ending_name(gate->ending));
        xml_add_text(&xml, sentence.bytes);
        text_add(&xml, "\"");
    }
    text_add(&xml, ">");
    xml_add_text(&xml, details.bytes);
    text_format(&xml, "</%s>\n    </testcase>\n  </testsuite>\n</testsuites>\n", element);
    text_free(&details);
    text_free(&sentence);
    return text_take(&xml);
}
