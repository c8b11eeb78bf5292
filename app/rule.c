/* Each kind of ruling is a function that checks it and makes its changes, within one transaction.
 */
#include "app/rule.h"

#include "base/unicode.h"
#include "bots/catalog.h"
#include "db/games.h"
#include "db/rulings.h"
#include "db/teams.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/bracket.h"

#include <math.h>
#include <string.h>

static bool find_entrant(const Tournament *tournament, const char *name, int *number,
                         Error *error) {
    *number = tournament_find(tournament, name);
    return *number != NOBODY || REFUSE_FOR(error, CAUSE_NO_SUCH_BOT, "%s has no bot called \"%s\"",
                                           tournament->name, name);
}

static bool check_not_disqualified(const Tournament *tournament, const char *name, Error *error) {
    int number = tournament_find(tournament, name);
    return number == NOBODY || !tournament->entrants.items[number].disqualified ||
           REFUSE_FOR(error, CAUSE_RULED, "%s is disqualified from %s",
                      tournament->entrants.items[number].name, tournament->name);
}

static bool check_room(const Tournament *tournament, int newcomers, Error *error) {
    if (tournament_has_bracket(tournament))
        return REFUSE_FOR(error, CAUSE_NO_LATECOMERS, "%s is a %s, whose bracket is fixed",
                          tournament->name, tournament->kind);
    if (tournament_has_rounds(tournament) && tournament->finished)
        return REFUSE(error, "%s has played all its rounds", tournament->name);
    Tournament grown = *tournament;
    grown.entrants.count += newcomers;
    grown.entrants.items = NEW_ARRAY(Entrant, grown.entrants.count);
    bool fits = enter_check_size(&grown, error);
    free(grown.entrants.items);
    return fits;
}

/* One that only comes back may still have games in the rounds that are drawn. */
static bool check_in_time(const Actions *actions, const Entrants *newcomers, Error *error) {
    const Tournament *tournament = &actions->tournament;
    if (!tournament_has_rounds(tournament) || actions_rounds_drawn(actions) < tournament->rounds)
        return true;
    FOR_EACH (const Entrant, entrant, newcomers)
        if (tournament_find(tournament, entrant->name) == NOBODY)
            return REFUSE(error, "the last round of %s is drawn, so %s would get no game",
                          tournament->name, entrant->name);
    return true;
}

static bool check_ladder_is_open(const Actions *actions, Error *error) {
    return !teams_ladder_is_closed(actions) ||
           REFUSE_FOR(error, CAUSE_CONFLICT, "the %s of %s is closed", actions->tournament.kind,
                      actions->tournament.name);
}

static void add(Actions *actions, const Ruling *ruling, Error *error) {
    if (!check_ladder_is_open(actions, error) ||
        !check_room(&actions->tournament, ruling->entries.count, error))
        return;
    FOR_EACH (const Entry, entry, &ruling->entries)
        if (!check_not_disqualified(&actions->tournament, entry->name, error))
            return;
    Entrants newcomers = {0};
    Lineup lineup = {.entrants = &newcomers};
    lineup_reserve_entrants(&lineup, &actions->tournament, NOBODY);
    if (enter(&lineup, &ruling->entries, error) && check_in_time(actions, &newcomers, error))
        FOR_EACH (const Entrant, entrant, &newcomers)
            actions_add(actions, entrant);
    lineup_free(&lineup);
    entrants_free(&newcomers);
}

static void withdraw(Actions *actions, const Ruling *ruling, Error *error) {
    for (int i = 0, number; i < ruling->bot_count; i++) {
        if (!find_entrant(&actions->tournament, ruling->bots[i], &number, error) ||
            !check_not_disqualified(&actions->tournament, ruling->bots[i], error))
            return;
        Entrant *entrant = &actions->tournament.entrants.items[number];
        if (entrant->withdrawn)
            error_set(error, ERROR_INPUT, "%s has already withdrawn", entrant->name);
        entrant->withdrawn = true;
        actions_withdraw(actions, number);
    }
}

static void set_address(Actions *actions, const Ruling *ruling, Error *error) {
    const char *word = ruling->bots[0], *at = strrchr(word, '@');
    bool has_version =
        at && !ruling->version && tournament_find(&actions->tournament, word) == NOBODY;
    const char *version = has_version ? at + 1 : ruling->version;
    char *name = has_version ? string_slice(word, at) : string_copy(word);
    int number;
    find_entrant(&actions->tournament, name, &number, error);
    free(name);
    if (!error->kind && version && !name_check(version, error))
        error_prefix(error, "version");
    if (error->kind)
        return;
    Lineup lineup = {0};
    lineup_reserve_entrants(&lineup, &actions->tournament, number);
    char *address = address_text(&ruling->address);
    if (lineup_reserve_endpoints(&lineup, &ruling->address, "itself", error))
        actions_set_address(actions, number, address, version);
    free(address);
    lineup_free(&lineup);
}

static bool find_losses(Actions *actions, const Ruling *ruling, GameIds *games, Error *error) {
    const Tournament *tournament = &actions->tournament;
    int number;
    if (!find_entrant(tournament, ruling->bots[0], &number, error))
        return false;
    actions_find_losses(actions, number, ruling->reason, games);
    bool is_closed =
        !ruling->tournament && tournament_is_hosted(tournament) && teams_ladder_is_closed(actions);
    return games->count > 0 ||
           REFUSE(error, "%s has lost no game of %s by %s%s",
                  tournament->entrants.items[number].name, tournament->name,
                  reason_name(ruling->reason),
                  is_closed ? ". For games of its final or its grading, name that tournament" : "");
}

static int by_id(const void *left, const void *right) {
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static GameIds without_repeats(const GameIds *given) {
    GameIds games = {0};
    FOR_EACH (const int64_t, id, given)
        LIST_PUSH(&games, *id);
    memory_sort(games.items, games.count, sizeof *games.items, by_id);
    int kept = 0;
    FOR_EACH (const int64_t, id, &games)
        if (kept == 0 || games.items[kept - 1] != *id)
            games.items[kept++] = *id;
    games.count = kept;
    return games;
}

static void void_games(Actions *actions, const Ruling *ruling, Error *error) {
    GameIds games = without_repeats(&ruling->games);
    if (games.count > 0 || find_losses(actions, ruling, &games, error))
        actions_void(actions, &games, error);
    free(games.items);
}

static void start_round(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *tournament = &actions->tournament;
    if (tournament_has_bracket(tournament) || tournament_is_hosted(tournament))
        actions_start_round(actions, ruling->round, error);
    else
        error_set(error, ERROR_INPUT, "only a knockout's rounds are held, and %s is a %s",
                  tournament->name, tournament->kind);
}

/* Those that can be undone. */

static void disqualify(Actions *actions, const Ruling *ruling, Error *error) {
    int number = NOBODY;
    if (find_entrant(&actions->tournament, ruling->bots[0], &number, error) &&
        check_not_disqualified(&actions->tournament, ruling->bots[0], error))
        rulings_disqualify(actions, number);
    if (!error->kind && teams_play_in_knockout(actions, number))
        LIST_PUSH(&actions->done,
                  string_copy("the final is a tournament of its own, and needs its own ruling"));
}

static void give_points(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *tournament = &actions->tournament;
    int number;
    if (!find_entrant(tournament, ruling->bots[0], &number, error) ||
        !check_not_disqualified(tournament, ruling->bots[0], error))
        return;
    if (!tournament_ranks_by_points(tournament))
        error_set(error, ERROR_INPUT, "%s is a %s, which is not ranked by points", tournament->name,
                  tournament->kind);
    else if (fabs(tournament->entrants.items[number].adjustment + ruling->points) >
             MOST_POINTS_RULED)
        error_set(error, ERROR_INPUT, "rulings can move one bot's points by %d at most",
                  MOST_POINTS_RULED);
    else
        rulings_give_points(actions, number, ruling->points);
}

static char *neutral_name(const Tournament *tournament, int team) {
    for (int number = team + 1;; number++) {
        char *name = string_format("Team %d", number);
        if (tournament_find(tournament, name) == NOBODY)
            return name;
        free(name);
    }
}

static void give_name(Actions *actions, int number, const char *name, Error *error) {
    const Entrant *entrants = actions->tournament.entrants.items;
    int holder = tournament_find(&actions->tournament, name);
    if (holder != NOBODY && (holder != number || string_equals(entrants[number].name, name)))
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT, "a team is called \"%s\" already",
                      entrants[holder].name);
    else if (name_check(name, error))
        teams_rename(actions, number, name);
}

static void rename_entrant(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *tournament = &actions->tournament;
    int number;
    if (!find_entrant(tournament, ruling->bots[0], &number, error))
        return;
    char *name =
        ruling->new_name ? string_copy(ruling->new_name) : neutral_name(tournament, number);
    give_name(actions, number, name, error);
    free(name);
}

static void hide(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *tournament = &actions->tournament;
    bool is_being_hosted = tournament_is_hosted(tournament) &&
                           (ruling->within == tournament->id ||
                            store_tournament_is_running(actions->store, tournament->id));
    if (tournament->hidden)
        error_because(error, ERROR_INPUT, CAUSE_RULED, "%s is hidden already", tournament->name);
    else if (is_being_hosted)
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "%s is being hosted, and its teams need its pages. Stop its host first",
                      tournament->name);
    else
        rulings_hide(actions);
}

static void undo_rename(Actions *actions, const PastRuling *past, Error *error) {
    int64_t latest = rulings_latest_rename(actions, past->entrant);
    if (teams_event_of(actions->store, past->tournament) != past->tournament) {
        error_set(error, ERROR_INPUT,
                  "a final takes its names from its event, so undo the event's own ruling");
    } else if (latest != past->id) {
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "that team has been renamed again since, so undo ruling %lld first",
                      (long long)latest);
    } else {
        actions->undoes = past->id;
        give_name(actions, past->entrant, past->old_name, error);
    }
}

/* It is read again here, under the write lock, so that it cannot be undone twice. */
static void undo(Actions *actions, const Ruling *ruling, Error *error) {
    PastRuling past;
    long long id = ruling->undone;
    if (!rulings_load(actions->store, id, &past, error))
        return;
    bool has_entrant = past.entrant >= 0 && past.entrant < actions->tournament.entrants.count;
    if (past.undoes)
        error_set(error, ERROR_INPUT, "ruling %lld itself undid ruling %lld. Make that one again",
                  id, (long long)past.undoes);
    else if (past.undone_by)
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "ruling %lld has been undone already, by ruling %lld", id,
                      (long long)past.undone_by);
    else if (past.kind == UNDO_NOTHING || (past.kind != UNDO_HIDE && !has_entrant))
        error_set(error, ERROR_INPUT,
                  "ruling %lld cannot be undone. Only disqualifying, giving or taking points, "
                  "renaming and hiding can",
                  id);
    else if (past.kind == UNDO_RENAME)
        undo_rename(actions, &past, error);
    else
        rulings_undo(actions, &past, error);
    free(past.old_name);
}

/* For a hosted event. */

static void set_registration(Actions *actions, const Ruling *ruling, Error *error) {
    if (check_ladder_is_open(actions, error))
        teams_set_registration(actions, ruling->kind == RULING_OPEN);
}

static void set_pause(Actions *actions, const Ruling *ruling, Error *error) {
    (void)error;
    teams_set_pause(actions, ruling->kind == RULING_PAUSE);
}

static void set_freeze(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *league = &actions->tournament;
    Micros deadline = league->terms.deadline_at;
    if (!tournament_is_league(league))
        error_set(error, ERROR_INPUT, "only a league's versions can be frozen, and %s is a %s",
                  league->name, league->kind);
    else if (ruling->kind == RULING_UNFREEZE && deadline && deadline <= clock_calendar())
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "the deadline has passed. To move it, start the host with a later one");
    else
        teams_set_freeze(actions, ruling->kind == RULING_FREEZE);
}

static void give_new_link(Actions *actions, const Ruling *ruling, Error *error) {
    int team;
    if (find_entrant(&actions->tournament, ruling->bots[0], &team, error))
        teams_give_new_token(actions, team);
}

static void start_final(Actions *actions, const Ruling *ruling, Error *error) {
    int eligible = teams_count_fit_for_final(actions);
    if (ruling->top < 2)
        error_set(error, ERROR_INPUT, "a final needs at least two teams");
    else if (ruling->third_place && ruling->top < FEWEST_FOR_THIRD_PLACE)
        error_set(error, ERROR_INPUT, "a match for third place needs at least four teams");
    else if (ruling->top > eligible)
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "a final of %d needs as many teams that are still in, with an address, "
                      "and there are %d",
                      ruling->top, eligible);
    else if (check_ladder_is_open(actions, error))
        teams_close_ladder(actions, ruling->top, ruling->third_place, ruling->holds_rounds);
}

static bool can_play(const Entrant *entrant) {
    return !entrant->withdrawn && *entrant->address;
}

/* A benchmark is an entrant, or else a shipped strategy. Adds its name as that spells it. */
static void add_benchmark(const Tournament *event, const char *word, Strings *names, Error *error) {
    int number = tournament_find(event, word);
    const Strategy *strategy = strchr(word, ':') ? NULL : catalog_find(word);
    if (number == NOBODY ? !strategy : !can_play(&event->entrants.items[number])) {
        error_set(error, ERROR_INPUT,
                  "\"%.100s\" is neither a shipped strategy nor an entrant that can play", word);
        return;
    }
    const char *name = number == NOBODY ? strategy->name : event->entrants.items[number].name;
    FOR_EACH (char *, earlier, names)
        if (string_equals(*earlier, name))
            error_set(error, ERROR_INPUT, "%s is named twice", name);
    LIST_PUSH(names, string_copy(name));
}

static void start_grading(Actions *actions, const Ruling *ruling, Error *error) {
    const Tournament *event = &actions->tournament;
    Strings benchmarks = {0};
    int students = 0;
    FOR_EACH (const Entrant, entrant, &event->entrants)
        students += can_play(entrant);
    for (int i = 0; i < ruling->bot_count && !error->kind; i++) {
        add_benchmark(event, ruling->bots[i], &benchmarks, error);
        students -= tournament_find(event, ruling->bots[i]) != NOBODY;
    }
    if (ruling->bot_count < 1 || ruling->pairs < 1 || ruling->pairs > MOST_GRADING_PAIRS)
        error_set(error, ERROR_INPUT, "grading takes one benchmark or more, and from 1 to %d pairs",
                  MOST_GRADING_PAIRS);
    else if (students < 1)
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT,
                      "no team with an address is left to grade");
    if (!error->kind && check_ladder_is_open(actions, error))
        teams_close_for_grading(actions, &benchmarks, ruling->pairs);
    strings_free(&benchmarks);
}

static const struct {
    void (*make)(Actions *actions, const Ruling *ruling, Error *error);
    bool needs_host, is_reversible;
    bool covers_final; /* so it is made in a hosted event even if the final is named */
    bool is_for_final; /* so it is made in the final even if the event is named */
} RULINGS[RULING_KINDS] = {
    [RULING_ADD] = {add},
    [RULING_WITHDRAW] = {withdraw},
    [RULING_SET_ADDRESS] = {set_address},
    [RULING_VOID] = {void_games},
    [RULING_START_ROUND] = {start_round, .is_for_final = true},
    [RULING_DISQUALIFY] = {disqualify, .is_reversible = true},
    [RULING_POINTS] = {give_points, .is_reversible = true},
    [RULING_RENAME] = {rename_entrant, .is_reversible = true, .covers_final = true},
    [RULING_HIDE] = {hide, .is_reversible = true, .covers_final = true},
    [RULING_UNDO] = {undo},
    [RULING_OPEN] = {set_registration, true},
    [RULING_CLOSE] = {set_registration, true},
    [RULING_PAUSE] = {set_pause, true},
    [RULING_RESUME] = {set_pause, true},
    [RULING_FREEZE] = {set_freeze, true},
    [RULING_UNFREEZE] = {set_freeze, true},
    [RULING_NEW_LINK] = {give_new_link, true},
    [RULING_FINAL] = {start_final, true},
    [RULING_GRADE] = {start_grading, true},
};

static bool find_tournament(Store *store, const Ruling *ruling, int64_t *id, Error *error) {
    *id = ruling->within;
    PastRuling past = {.kind = ruling->kind == RULING_HIDE ? UNDO_HIDE : UNDO_NOTHING};
    if (ruling->kind == RULING_UNDO) {
        rulings_load(store, ruling->undone, &past, error);
        free(past.old_name);
        *id = past.tournament;
    } else if (!ruling->tournament && ruling->games.count > 0) {
        games_find_tournament(store, ruling->games.items[0], id, error);
    } else if (ruling->tournament || !ruling->within) {
        tournaments_find(store, ruling->tournament, id, error);
    }
    if (error->kind)
        return false;
    int64_t event = teams_event_of(store, *id);
    if (RULINGS[ruling->kind].covers_final)
        *id = event;
    if (RULINGS[ruling->kind].is_for_final)
        *id = teams_final_of(store, *id);
    return !ruling->within || ruling->within == event || past.kind == UNDO_HIDE ||
           REFUSE(error, "that is no part of this event or its final");
}

/* The tournament is read again, since a referee may have taken up the change and ended already. */
static void describe(Actions *actions, const Ruling *ruling, RulingOutcome *outcome, Error *error) {
    outcome->tournament = string_copy(actions->tournament.name);
    outcome->token = actions->token;
    outcome->reversible = RULINGS[ruling->kind].is_reversible ? actions->logged : 0;
    outcome->done = actions->done;
    actions->done = (Strings){0};
    outcome->is_running = store_tournament_is_running(actions->store, actions->tournament.id);
    Tournament now = {0};
    if (tournaments_load(actions->store, actions->tournament.id, &now, error))
        outcome->is_unfinished = !now.finished && !now.hidden;
    tournament_free(&now);
}

bool rule(Store *store, const Ruling *ruling, RulingOutcome *outcome, Error *error) {
    *outcome = (RulingOutcome){0};
    const char *note = ruling->note;
    if (note && (unicode_length(note) > NOTE_LIMIT_CHARACTERS || !unicode_is_printable(note)))
        return REFUSE_FOR(error, CAUSE_BAD_NOTE, "takes one line of up to %d printable characters",
                          NOTE_LIMIT_CHARACTERS);
    int64_t id;
    if (!find_tournament(store, ruling, &id, error))
        return false;
    Actions actions;
    if (actions_begin(&actions, store, id, note, error)) {
        actions.is_in_host = ruling->within != 0;
        if (RULINGS[ruling->kind].needs_host && !tournament_is_hosted(&actions.tournament))
            error_set(error, ERROR_INPUT, "that is a ruling for a hosted event, and %s is a %s",
                      actions.tournament.name, actions.tournament.kind);
        else
            RULINGS[ruling->kind].make(&actions, ruling, error);
        if (actions_end(&actions, error))
            describe(&actions, ruling, outcome, error);
    }
    actions_free(&actions);
    return !error->kind;
}

void ruling_outcome_free(RulingOutcome *outcome) {
    free(outcome->tournament);
    strings_free(&outcome->done);
}
