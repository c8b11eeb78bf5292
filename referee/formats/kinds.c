#include "referee/formats/kinds.h"

#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

#include <strings.h>

static void pair_one_game(Schedule *schedule) {
    schedule_add(schedule, (Match){.players = {0, 1}, .round = 1, .games = 1});
}

static int64_t count_one_game(const Tournament *tournament) {
    (void)tournament;
    return 1;
}

static const Format ONE_GAME = {.pair = pair_one_game, .count_games = count_one_game};
/* An exam's games follow from how each bot answers, so it has no schedule. */
static const Format UNSCHEDULED = {.count_games = count_one_game};

static const struct {
    const char *name;
    Purpose purpose;
    const Format *format;
} KINDS[] = {
    {KIND_ROUND_ROBIN, PURPOSE_EVENT, &FORMAT_ROUND_ROBIN},
    {KIND_GAUNTLET, PURPOSE_EVENT, &FORMAT_GAUNTLET},
    {"swiss", PURPOSE_EVENT, &FORMAT_SWISS},
    {KIND_KNOCKOUT, PURPOSE_EVENT, &FORMAT_KNOCKOUT},
    {KIND_LADDER, PURPOSE_EVENT, &FORMAT_LADDER},
    {KIND_LEAGUE, PURPOSE_EVENT, &FORMAT_LEAGUE},
    {KIND_GATE, PURPOSE_GATE, &FORMAT_MATCH},
    {KIND_DIFF, PURPOSE_DIFF, &FORMAT_COMPARISON},
    {KIND_PLAY, PURPOSE_CASUAL, &ONE_GAME},
    {KIND_CHECK, PURPOSE_CASUAL, &UNSCHEDULED},
};

bool tournament_set_kind(Tournament *tournament, const char *kind) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strcasecmp(kind, KINDS[i].name) == 0) {
            tournament->kind = KINDS[i].name;
            tournament->purpose = KINDS[i].purpose;
            tournament->format = KINDS[i].format;
            return true;
        }
    }
    return false;
}

Tournament tournament_like(const Tournament *model, const char *kind) {
    Tournament tournament = {.seed = model->seed,
                             .pairs = model->pairs,
                             .timeout_ms = model->timeout_ms,
                             .margin_ms = model->margin_ms,
                             .grace_ms = model->grace_ms,
                             .outage_wait_ms = model->outage_wait_ms,
                             .concurrency = model->concurrency,
                             .instances = model->instances,
                             .sizes = model->sizes,
                             .opening_source = string_copy(model->opening_source),
                             .directory = string_copy(model->directory),
                             .ca_file = string_copy(model->ca_file),
                             .allowed_networks = string_copy(model->allowed_networks)};
    for (int i = 0; i < model->openings.count; i++)
        openings_add(&tournament.openings, openings_line(&model->openings, i));
    tournament_set_kind(&tournament, kind);
    return tournament;
}
