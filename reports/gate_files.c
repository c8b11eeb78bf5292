#include "reports/gate_files.h"

#include "base/unicode.h"
#include "reports/gate_words.h"
#include "reports/xml.h"

#include <string.h>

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
    int pairs = pair_counts_total(gate->counts);
    text_add(text, "| Size | Pairs lost | Split | Won | Score |\n|--:|--:|--:|--:|--:|\n");
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            text_format(text, "| %d", size);
            add_markdown_counts(text, gate->by_size[size]);
        }
    }
    text_add(text, "| **All**");
    add_markdown_counts(text, gate->counts);
    text_format(text, "\n- Games won: %d of %d from the first seat, %d of %d from the second.\n",
                gate->wins_by_seat[SEAT_FIRST], pairs, gate->wins_by_seat[SEAT_SECOND], pairs);
}

static void add_outcome(const Gate *gate, const char *new, const char *old, const char *trouble,
                        Text *text) {
    if (trouble && gate->ending == GATE_OPEN)
        text_format(text, "ERROR: %s against %s could not be played to a verdict.", new, old);
    else
        gate_add_sentence(gate, new, old, text);
}

char *gate_markdown(const Gate *gate, const char *trouble) {
    char *spans[2];
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++) {
        char *label = version_label(gate->tournament, version);
        spans[version] = code_span(label);
        free(label);
    }
    Text text = {0}, lost = {0};
    text_format(&text, "### Kings gate: %s\n\n",
                trouble ? "error" : verdict_name(gate_verdict(gate)));
    add_outcome(gate, spans[VERSION_NEW], spans[VERSION_OLD], trouble, &text);
    text_add(&text, "\n\n");
    if (trouble) {
        add_code_block(&text, trouble);
        text_add(&text, "\n");
    }
    if (pair_counts_total(gate->counts) > 0)
        add_markdown_results(gate, &text);
    gate_add_faults(gate, spans, "- ", &text);
    text_format(&text, "- LLR %.2f, with bounds %.2f and %.2f. Seed %llu.\n", gate->llr,
                sprt_lower_bound(&gate->rules.sprt), sprt_upper_bound(&gate->rules.sprt),
                (unsigned long long)gate->tournament->seed);
    gate_add_lost_openings(gate, "", &lost);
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

char *gate_junit(const Gate *gate, const char *trouble) {
    char *new = version_label(gate->tournament, VERSION_NEW),
         *old = version_label(gate->tournament, VERSION_OLD);
    Text xml = {0}, sentence = {0}, details = {0};
    add_outcome(gate, new, old, trouble, &sentence);
    text_format(&details, "%s\n%s%s", sentence.bytes, trouble ? trouble : "", trouble ? "\n" : "");
    text_format(&details, "Pairs lost %d, split %d, won %d. LLR %.2f.\n", gate->counts.lost,
                gate->counts.split, gate->counts.won, gate->llr);
    gate_add_faults(gate, (char *[]){new, old}, "", &details);
    gate_add_lost_openings(gate, "", &details);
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
    free(old);
    free(new);
    return text_take(&xml);
}
