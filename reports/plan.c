#include "reports/plan.h"

#include "referee/formats/schedule.h"
#include "reports/table.h"

static cJSON *outline_json(const Tournament *tournament) {
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "kind", tournament->kind);
    cJSON_AddNumberToObject(object, "rounds", tournament_count_rounds(tournament));
    cJSON_AddNumberToObject(object, "pairs", tournament->pairs);
    cJSON_AddNumberToObject(
        object, "games", tournament->terms.most_games + (double)tournament_count_games(tournament));
    return object;
}

static cJSON *plan_json(const Tournament *tournament) {
    cJSON *object = outline_json(tournament);
    json_add_seed(object, tournament->seed);
    bool is_league = tournament_is_league(tournament);
    json_add_real(object, "worst_case_seconds", !is_league,
                  is_league ? 0 : forecast_worst_case(tournament), 0);
    cJSON *entrants = cJSON_AddArrayToObject(object, "entrants");
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        cJSON *row = json_append_object(entrants);
        json_add_string(row, "name", entrant->name);
        json_add_string(row, "url", entrant->address);
        json_add_string(row, "version", entrant->version);
    }
    return object;
}

static void print_outline(const Tournament *tournament, Output output) {
    int rounds = tournament_count_rounds(tournament);
    fprintf(output.stream,
            "A %s of %d bots is %lld games in %d round%s, at %d pair%s for each pairing%s.\n",
            tournament->kind, tournament->entrants.count,
            (long long)tournament_count_games(tournament), rounds, plural(rounds),
            tournament->pairs, plural(tournament->pairs),
            tournament->third_place ? ", with a match for third place, and more for level ties"
            : tournament_has_bracket(tournament) ? ", and more for level ties"
                                                 : "");
}

static void print_length(const Tournament *tournament, Output output) {
    print_outline(tournament, output);
    output_paragraph(
        output, "The worst case is %s, with every board filled and every reply taking %d ms.%s",
        output_duration(forecast_worst_case(tournament)).text, tournament->timeout_ms,
        output_hint(output, HINT_LIKELY_TIME));
}

static void print_terms(const Tournament *league, Output output) {
    const LeagueTerms *terms = &league->terms;
    if (terms->ends_at)
        fprintf(output.stream, "The league ends at %s.\n", clock_iso(terms->ends_at).text);
    else
        fprintf(output.stream, "The league ends after %d game%s.\n", terms->most_games,
                plural(terms->most_games));
    if (terms->deadline_at)
        fprintf(output.stream, "Its versions are frozen at %s.\n",
                clock_iso(terms->deadline_at).text);
}

void plan_report(const Tournament *tournament, Output output) {
    if (output.format != OUTPUT_TEXT) {
        data_print(plan_json(tournament), "entrants", output);
        return;
    }
    Table table = {.output = output};
    table_columns(&table, ">|Bot|Address");
    for (int i = 0; i < tournament->entrants.count; i++) {
        table_cell(&table, "%d", i + 1);
        table_cell(&table, "%s", tournament->entrants.items[i].name);
        table_cell(&table, "%s", tournament->entrants.items[i].address);
    }
    table_print(&table);
    fputc('\n', output.stream);
    (tournament_is_league(tournament) ? print_terms : print_length)(tournament, output);
    output_paragraph(output, "%s %llu gives this order again, and the same openings.",
                     output_hint(output, HINT_SEED), (unsigned long long)tournament->seed);
    fputs("Nothing was played or stored.\n", output.stream);
}

void plan_print_forecast(const Tournament *tournament, const Forecast *forecast, Output output) {
    print_outline(tournament, output);
    Text pace = {0};
    FOR_EACH (const int, number, &forecast->slowest)
        text_format(&pace, "%s%s", pace.length ? ", " : "The pace is set by ",
                    tournament->entrants.items[*number].name);
    if (pace.length)
        text_format(&pace, "; at the median reply time it would be %s.",
                    output_duration(forecast->seconds_without_them).text);
    output_paragraph(output,
                     "At these reply times it will take about %s, or nearly three times that if "
                     "the bots fill their boards. %s",
                     output_duration(forecast->seconds).text,
                     pace.length ? pace.bytes : "No bot holds up the rest.");
    text_free(&pace);
}

cJSON *plan_forecast_json(const Tournament *tournament, const Forecast *forecast) {
    cJSON *object = outline_json(tournament);
    json_add_real(object, "seconds", true, forecast->seconds, 1);
    cJSON *slowest = cJSON_AddArrayToObject(object, "slowest");
    FOR_EACH (const int, number, &forecast->slowest)
        cJSON_AddItemToArray(slowest, cJSON_CreateString(tournament->entrants.items[*number].name));
    return object;
}
