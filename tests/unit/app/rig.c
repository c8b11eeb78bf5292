#include "tests/unit/app/rig.h"

#include "referee/formats/kinds.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

static void serve(void *context, HttpRequest *request) {
    ServedBot *served = context;
    served->starts += string_equals(http_request_path(request), "/start");
    service_handle(&served->service, request);
}

static void keep_notice(void *context, const Notice *notice) {
    text_format(&((Rig *)context)->notices, "%s\n", notice->text);
}

static void count_game(void *context, const Schedule *schedule, const GameRecord *record) {
    (void)schedule;
    Rig *rig = context;
    assert_true(record->id > 0);
    assert_that(!reason_is_fault(record->reason), "a fault: %s", record->detail);
    rig->interrupts += ++rig->games_stored == rig->interrupt_after;
}

static void count_stop(void *context, const Tournament *tournament) {
    (void)tournament;
    ((Rig *)context)->times_stopped++;
}

void rig_new_session(Rig *rig) {
    session_close(&rig->session);
    rig->interrupts = 0;
    rig->session = (Session){
        {.database = rig->database,
         .interrupts = &rig->interrupts,
         .observer = {keep_notice, .stored = count_game, .stopped = count_stop, .context = rig}}};
}

void rig_open(Rig *rig) {
    *rig = (Rig){.folder = string_copy("/tmp/kings-test-XXXXXX")};
    signal(SIGPIPE, SIG_IGN);
    assert_non_null(mkdtemp(rig->folder));
    rig->database = string_format("%s/arena.db", rig->folder);
    rig_new_session(rig);
    FOR_ROWS (served, rig->bots) {
        Error error = {0};
        assert_true(bot_open(&served->bot, served == rig->bots ? "reference" : "random", &error));
        served->service = (Service){.bot = &served->bot, .log = stderr};
        served->server = http_server_start("127.0.0.1", 0, serve, served, &error);
        assert_no_error(&error);
        served->url = string_copy(http_server_url(served->server));
        served->url[strlen(served->url) - 1] = '\0'; /* the slash */
    }
}

Tournament rig_tournament(const Rig *rig, const char *kind, const char *name, int bots, int pairs) {
    Tournament tournament = {.name = string_copy(name),
                             .seed = 1,
                             .pairs = pairs,
                             .timeout_ms = 60000,
                             .grace_ms = 60000,
                             .instances = 1,
                             .sizes = 1 << MIN_SIZE,
                             .opening_source = string_copy(OPENINGS_RANDOM),
                             .directory = string_copy(rig->folder)};
    assert_true(tournament_set_kind(&tournament, kind));
    tournament_generate_openings(&tournament);
    for (int i = 0; i < bots; i++)
        LIST_PUSH(&tournament.entrants, (Entrant){.name = string_format("%c", 'a' + i),
                                                  .address = string_copy(rig->bots[i].url)});
    return tournament;
}

bool rig_run(Rig *rig, const char *name, int pairs, Error *error) {
    RunRequest request = {rig_tournament(rig, KIND_ROUND_ROBIN, name, RIG_BOTS, pairs)};
    Outcome outcome;
    bool is_complete = run(&rig->session, &request, &outcome, error);
    outcome_free(&outcome);
    rig_new_session(rig);
    return is_complete;
}

void rig_close(Rig *rig) {
    session_close(&rig->session);
    FOR_ROWS (served, rig->bots) {
        http_server_stop(served->server);
        bot_close(&served->bot);
        free(served->url);
    }
    glob_t files;
    char *pattern = string_format("%s/*", rig->folder);
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    assert_int_equal(rmdir(rig->folder), 0);
    text_free(&rig->notices);
    free(pattern);
    free(rig->database);
    free(rig->folder);
}
