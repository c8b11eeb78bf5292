/*
 * A listing may have millions of rows, so each is printed as it arrives and none is kept. The
 * opening of the output waits for the first row, so a query that fails prints nothing.
 */
#include "reports/listing.h"

#include "referee/formats/label.h"

static void add_game_cells(Table *table, const cJSON *row) {
    const char *first_version = cJSON_GetStringValue(cJSON_GetObjectItem(row, "first_version")),
               *second_version = cJSON_GetStringValue(cJSON_GetObjectItem(row, "second_version"));
    bool shortens = !versions_look_alike(first_version, second_version);
    Label first = label_of(json_string(row, "first"), first_version, shortens),
          second = label_of(json_string(row, "second"), second_version, shortens);
    bool first_won = string_equals(json_string(row, "winner_seat"), seat_name(SEAT_FIRST));
    table_cell(table, "%lld", json_integer(row, "id"));
    table_cell(table, "%s", json_string(row, "tournament"));
    table_cell(table, "%s", first.text);
    table_cell(table, "%s", second.text);
    table_cell(table, "%lld", json_integer(row, "size"));
    table_cell(table, "%s", first_won ? first.text : second.text);
    table_cell(table, "%lld", json_integer(row, "plies"));
    table_cell(table, "%s%s", json_string(row, "reason"),
               json_integer(row, "repeat") ? " (repeat)" : "");
}

const ListingStyle GAME_LISTING = {
    .json_key = "games",
    .csv_header = "id,tournament,kind,round,first,first_version,second,second_version,size,first_"
                  "start,second_start,winner,loser,winner_seat,reason,detail,plies,moves,repeat,"
                  "started_at,ended_at,pair,given",
    .empty_note = "No game matches.",
    .headings = ">Game|Tournament|First|Second|>Size|Winner|>Plies|Reason",
    .add_cells = add_game_cells,
};

static void add_time(Table *table, const char *iso) {
    table_cell(table, "%.10s %.5s", iso, *iso ? iso + sizeof "yyyy-mm-dd" : "");
}

static void add_tournament_cells(Table *table, const cJSON *row) {
    table_cell(table, "%s", json_string(row, "tournament"));
    table_cell(table, "%s", json_string(row, "kind"));
    table_cell(table, "%lld", json_integer(row, "entrants"));
    table_cell(table, "%lld of %lld", json_integer(row, "games"),
               json_integer(row, "planned_games"));
    table_cell(table, "%s%s", json_string(row, "state"),
               json_integer(row, "hidden") ? ", hidden" : "");
    add_time(table, json_string(row, "started_at"));
}

const ListingStyle TOURNAMENT_LISTING = {
    .json_key = "tournaments",
    .csv_header = "tournament,kind,entrants,games,planned_games,seed,pairs,rounds,sizes,openings,"
                  "timeout_ms,grace_ms,started_at,finished_at,state,hidden",
    .empty_note = "There is no tournament yet.",
    .headings = "Tournament|Kind|>Bots|>Games|State|Started (UTC)",
    .add_cells = add_tournament_cells,
};

static void add_action_cells(Table *table, const cJSON *row) {
    table_cell(table, "%lld", json_integer(row, "id"));
    add_time(table, json_string(row, "at"));
    table_cell(table, "%s", json_string(row, "tournament"));
    table_cell(table, "%s", json_string(row, "actor"));
    if (json_integer(row, "undoes"))
        table_cell(table, "%s (undoes %lld)", json_string(row, "detail"),
                   json_integer(row, "undoes"));
    else
        table_cell(table, "%s", json_string(row, "detail"));
    table_cell(table, "%s", json_string(row, "note"));
}

const ListingStyle ACTION_LISTING = {
    .json_key = "actions",
    .csv_header = "id,tournament,at,actor,action,bot,detail,note,points,undoes",
    .empty_note = "No ruling has been made.",
    .headings = ">No.|Time (UTC)|Tournament|By|What|Note",
    .add_cells = add_action_cells,
};

static void begin(Listing *listing) {
    listing->table.output = listing->output;
    if (listing->output.format == OUTPUT_JSON)
        fprintf(listing->output.stream, "{\"%s\": [", listing->style->json_key);
    else if (listing->output.format == OUTPUT_CSV)
        csv_print_header(listing->style->csv_header, listing->output);
    else
        table_columns(&listing->table, listing->style->headings);
}

void listing_add(void *context, cJSON *row) {
    Listing *listing = context;
    if (listing->rows++ == 0)
        begin(listing);
    if (listing->output.format == OUTPUT_JSON) {
        fputs(listing->rows > 1 ? ",\n" : "\n", listing->output.stream);
        json_print_compact(row, listing->output);
    } else if (listing->output.format == OUTPUT_CSV) {
        csv_print_row(row, listing->output);
    } else {
        listing->style->add_cells(&listing->table, row);
    }
}

void listing_finish(Listing *listing) {
    if (listing->rows == 0 && listing->output.format == OUTPUT_TEXT)
        fprintf(listing->output.stream, "%s\n", listing->style->empty_note);
    else if (listing->rows == 0)
        begin(listing);
    if (listing->output.format == OUTPUT_JSON)
        fputs("\n]}\n", listing->output.stream);
    table_print(&listing->table);
}
