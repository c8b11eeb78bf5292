#include "app/casual.h"
#include "app/enter.h"
#include "app/hand_play.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/human.h"
#include "cli/naming.h"
#include "cli/setup.h"
#include "reports/game.h"

#include <string.h>
#include <strings.h>

/* Reads GAME:PLY. */
static bool read_stored_line(const char *word, Session *session, Line *line, Error *error) {
    char *copy = string_copy(word), *ply_text = copy;
    const char *id_text = strsep(&ply_text, ":");
    int64_t id = 0;
    int plies = 0;
    if (!ply_text || !number_parse_int(ply_text, 0, INT32_MAX, &plies))
        error_set(error, ERROR_INPUT, "--from takes a game and a ply, such as 12:30, not \"%s\"",
                  word);
    else
        word_game_id(id_text, &id, error);
    free(copy);
    return !error->kind && stored_line(session, id, plies, line, error);
}

/* The first of the tournament's openings that has the size, or else the corners. */
static Line first_line(const Openings *openings, int size) {
    for (int i = 0; i < openings->count; i++)
        if (openings->items[i].size == size)
            return openings_line(openings, i);
    return (Line){opening_from_corners(size)};
}

static bool read_line(const Arguments *arguments, Session *session, const Openings *openings,
                      Line *line, Error *error) {
    static const OptionId SETTLED_BY_FROM[] = {OPTION_SIZE, OPTION_STARTS, OPTION_OPENINGS};
    for (size_t i = 0; i < COUNT_OF(SETTLED_BY_FROM); i++)
        if (!options_exclude(arguments, OPTION_FROM, SETTLED_BY_FROM[i], error))
            return false;
    if (option_given(arguments, OPTION_FROM))
        return read_stored_line(arguments->values[OPTION_FROM], session, line, error);
    int size = openings->items[0].size;
    if (!option_int(arguments, OPTION_SIZE, MIN_SIZE, MAX_SIZE, &size, error))
        return false;
    *line = first_line(openings, size);
    if (option_given(arguments, OPTION_STARTS))
        line->plies = 0; /* a file's moves do not fit other starts */
    return option_starts(arguments, &line->opening, error);
}

/* Cuts the tournament's openings down to the one to play. */
static bool read_opening(const Arguments *arguments, Session *session, Tournament *tournament,
                         Error *error) {
    Line line;
    if (!read_line(arguments, session, &tournament->openings, &line, error) ||
        !option_moves(arguments, &line, error))
        return false;
    openings_free(&tournament->openings);
    openings_add(&tournament->openings, line);
    tournament->pairs = 1;
    free(tournament->opening_source);
    tournament->opening_source = string_copy("given");
    return true;
}

static bool read_bot_seeds(const char *text, Entrants *entrants, Error *error) {
    if (!text)
        return true;
    char *copy = string_copy(text), *rest = copy;
    bool valid = true;
    FOR_EACH (Entrant, entrant, entrants) {
        int seed = 0;
        valid = valid && rest && number_parse_int(strsep(&rest, ","), 0, INT32_MAX, &seed);
        entrant->seed_is_fixed = true;
        entrant->fixed_seed = (uint32_t)seed;
    }
    valid = valid && !rest;
    free(copy);
    return valid || REFUSE(error, "--bot-seeds takes two whole numbers from 0 to %d, such as 12,34",
                           INT32_MAX);
}

/* `human` or NAME=human is a person, here and in no other command. */
static bool read_player(const char *word, Entries *entries, Error *error) {
    const char *equals = strchr(word, '='), *address = equals ? equals + 1 : word;
    if (strcasecmp(address, PERSON) != 0 || strchr(word, ':'))
        return naming_read_words(&word, 1, entries, error);
    char *name = equals ? string_slice(word, equals) : string_copy(PERSON);
    LIST_PUSH(entries, (Entry){name, .is_unnamed = !equals, .label = word,
                               .address = {ADDRESS_STRATEGY, .strategy = string_copy(PERSON)}});
    return name_check(name, error);
}

static bool read_players(const Arguments *arguments, Tournament *tournament, Error *error) {
    Lineup lineup = {.entrants = &tournament->entrants, .versions_may_share_a_name = true};
    Entries entries = {0};
    if (read_player(arguments->words[SEAT_FIRST], &entries, error) &&
        read_player(arguments->words[SEAT_SECOND], &entries, error))
        enter(&lineup, &entries, error);
    entries_free(&entries);
    lineup_free(&lineup);
    return !error->kind;
}

static bool read_request(const Arguments *arguments, Session *session, Tournament *tournament,
                         Error *error) {
    if (!setup_read_options(arguments, tournament, error) ||
        !read_opening(arguments, session, tournament, error))
        return false;
    if (!read_players(arguments, tournament, error))
        return false;
    return read_bot_seeds(option_string(arguments, OPTION_BOT_SEEDS, NULL), &tournament->entrants,
                          error);
}

static bool play_game(Session *session, Tournament *tournament, int64_t *id, Error *error) {
    const Entrant *players = tournament->entrants.items;
    if (!entrant_is_person(&players[SEAT_FIRST]) && !entrant_is_person(&players[SEAT_SECOND]))
        return play_one_game(session, tournament, id, error);
    Human human = {0};
    bool is_complete = hand_play_alone(session, tournament, human_attend, &human, id, error);
    text_free(&human.line);
    return is_complete;
}

static ExitCode play(const Arguments *arguments, Error *error) {
    Console console;
    Tournament tournament = setup_defaults(KIND_PLAY);
    int64_t id = 0;
    bool is_complete = false;
    if (console_open(&console, arguments, error) &&
        read_request(arguments, &console.session, &tournament, error))
        is_complete = play_game(&console.session, &tournament, &id, error);
    if (is_complete)
        game_report(console.session.store, id, option_output(arguments), error);
    tournament_free(&tournament);
    return console_close(&console, is_complete, EXIT_DONE, error);
}

const Command COMMAND_PLAY = {
    .name = "play",
    .operands = "FIRST SECOND",
    .summary = "Play one game and draw it; `human` takes a seat yourself",
    .example = "kings play reference random --size 10 --starts '2|3,9|9'\n"
               "  kings play search flood --from 12:30",
    .min_words = 2,
    .max_words = 2,
    .takes_bots = true,
    .options = {{OPTION_SIZE, "the board size, from 8 to 15 (default: 8)"},
                {OPTION_STARTS},
                {OPTION_MOVES, "moves that are given before the bots play, such as '2|2 7|7'"},
                {OPTION_FROM, "start after that ply of a stored game, as in --from 12:30"},
                {OPTION_OPENINGS, "take the first opening of corners (default), random or a file"},
                {OPTION_BOT_SEEDS},
                {OPTION_GRACE},
                {OPTION_INSTANCES},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = play,
};
