/*
 * Each step is a duel between two versions that are started for it. Step n is played in lane
 * n % SPSA_LANES, and its result waits there until those of all earlier steps are in.
 */
#include "app/tune_bot.h"

#include "app/tune_files.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/unicode.h"
#include "bots/tune/checkpoint.h"
#include "db/tournaments.h"
#include "referee/arena/duel.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define SAVE_INTERVAL SECONDS(1)
#define RUN "run = "

enum {
    MOST_EMPTY_STEPS = 8, /* in a row, in which neither version started */
    SHORT_HASH = 0xFFFFFF,
};

typedef struct Climb Climb;

typedef struct {
    Climb *climb;
    Tournament match; /* borrows all but its entrants */
    Duel *duel;       /* NULL unless it is being played */
    int step;
    bool has_result;
    StepResult result;
    char *fault; /* the latest in this lane */
} Lane;

struct Climb {
    Activity activity; /* first, so that an Activity pointer is a Climb pointer */
    Session *session;
    const BotTuningRequest *request;
    const BotTuningObserver *observer;
    BotTuning *tuning;
    Openings openings;
    char *settings; /* everything that affects the path, as lines for the checkpoint */
    Lane lanes[SPSA_LANES];
    int next_step, playing, most_playing;
    int empty_steps;
    int saved_steps;
    Micros saved_at;
    char *saving;     /* the text that the writer has, or NULL */
    Error save_error; /* the writer's while it has that */
    Error error;
};

typedef enum { HALF_FOR_STEPS, HALF_FOR_GATE } Half;

/* The openings of each size are dealt to the two halves in turn, so that both keep the mix. */
static Openings half_of(const Openings *all, Half half, int most) {
    Openings chosen = {0};
    int turns[MAX_SIZE + 1] = {0}, sizes_seen = 0;
    for (int i = 0; i < all->count && chosen.count < most; i++) {
        int *turn = &turns[all->items[i].size];
        *turn = *turn ? *turn + 1 : ++sizes_seen;
        if ((*turn % 2 ? HALF_FOR_STEPS : HALF_FOR_GATE) == half)
            openings_add(&chosen, openings_line(all, i));
    }
    return chosen;
}

static const Entrant *pattern_of(const BotTuningRequest *request) {
    return &request->settings.entrants.items[0];
}

static char *address_at(const BotTuningRequest *request, Vector point) {
    return parameters_fill_in(&request->parameters, &point, pattern_of(request)->address);
}

/* The checkpoint. Its body is the run's number, and a line of three counts for each step. */

static char *describe_settings(const BotTuningRequest *request) {
    const Tournament *settings = &request->settings;
    const char *address = pattern_of(request)->address;
    Text text = {0};
    text_add(&text, "bot = ");
    unicode_escape(&text, address, strlen(address));
    text_format(&text, "\nseed = %" PRIu64 "\n", settings->seed);
    for (int i = 0; i < request->parameters.count; i++) {
        const Parameter *each = &request->parameters.items[i];
        text_format(&text, "parameter = %s=%s:%s:%s\n", each->name,
                    parameter_numeral(each, each->start).text,
                    parameter_numeral(each, each->low).text,
                    parameter_numeral(each, each->high).text);
    }
    char *sizes = sizes_text(settings->sizes);
    text_format(&text, "pairs = %d\ntimeout = %d\nsizes = %s\nopenings = %016" PRIx64 "\n",
                settings->pairs, settings->timeout_ms, sizes, openings_hash(&settings->openings));
    free(sizes);
    return text_take(&text);
}

/* Steps at the end in which nothing started are left out, so that a later run tries them again. */
static int steps_to_keep(const Climb *climb) {
    return climb->tuning->spsa.steps.count - climb->empty_steps;
}

static char *write_checkpoint(const Climb *climb) {
    const Spsa *spsa = &climb->tuning->spsa;
    Text body = {0};
    text_format(&body, RUN "%" PRIu64 "\n", climb->tuning->run);
    for (int i = 0; i < steps_to_keep(climb); i++) {
        const StepResult *step = &spsa->steps.items[i];
        text_format(&body, "%d %d %d\n", step->wins[SIDE_PLUS], step->wins[SIDE_MINUS],
                    step->faults);
    }
    char *text = checkpoint_seal(climb->settings, text_string(&body));
    text_free(&body);
    return text;
}

static bool read_count(char **line, int *count) {
    return *line && number_parse_int(strsep(line, " "), 0, SEATS * MAX_STEP_PAIRS, count);
}

static bool read_body(char *body, BotTuning *tuning) {
    char *line = file_next_line(&body);
    const char *run = line ? string_after(line, RUN) : NULL;
    if (!run || !number_parse_u64(run, &tuning->run))
        return false;
    while ((line = file_next_line(&body))) {
        StepResult step;
        if (!read_count(&line, &step.wins[SIDE_PLUS]) ||
            !read_count(&line, &step.wins[SIDE_MINUS]) || !read_count(&line, &step.faults))
            return false;
        spsa_record(&tuning->spsa, step);
    }
    return true;
}

static bool load(Climb *climb, Error *error) {
    const char *path = climb->request->checkpoint;
    if (!tune_file_exists(path))
        return true;
    Error cause = {0};
    char *text = tune_file_read(path, CHECKPOINT_LIMIT_MIB);
    char *body = checkpoint_unseal(text ? text : "", climb->settings, &cause);
    if (body && !read_body(body, climb->tuning))
        checkpoint_refuse_as_damaged(&cause);
    free(body);
    free(text);
    if (cause.kind)
        return tune_file_refuse(path, &cause, error);
    climb->saved_steps = climb->next_step = climb->tuning->spsa.steps.count;
    return climb->next_step <= climb->request->steps ||
           REFUSE_FOR(error, CAUSE_STEPS_DONE, "%s is already at step %d", path, climb->next_step);
}

static void save(void *context, Store *store) {
    (void)store;
    Climb *climb = context;
    file_replace_text(climb->request->checkpoint, climb->saving, &climb->save_error);
}

static void on_saved(void *context) {
    Climb *climb = context;
    free(climb->saving);
    climb->saving = NULL;
    error_copy(&climb->error, &climb->save_error);
}

/* On the writer's thread, since a wait for the disk would hold up the games. */
static void save_now_and_then(Climb *climb) {
    if (climb->saving || steps_to_keep(climb) == climb->saved_steps ||
        clock_steady() - climb->saved_at < SAVE_INTERVAL)
        return;
    climb->saved_steps = steps_to_keep(climb);
    climb->saved_at = clock_steady();
    climb->saving = write_checkpoint(climb);
    writer_submit(climb->session->writer, (WriterJob){save, on_saved, climb});
}

/* The steps. */

static void close_duel(Lane *lane) {
    duel_close(lane->duel);
    lane->duel = NULL;
    lane->climb->playing--;
    entrants_free(&lane->match.entrants);
}

/* Each lane's bots have names of their own, and so logs of their own. */
static void open_duel(Lane *lane, const Vector versions[SIDES], int pairs,
                      void (*on_end)(void *context, const DuelResult *result)) {
    const BotTuningRequest *request = lane->climb->request;
    lane->match.entrants = (Entrants){0};
    for (int side = 0; side < SIDES; side++)
        LIST_PUSH(&lane->match.entrants,
                  (Entrant){.name = string_format("%s-%d%c", pattern_of(request)->name,
                                                  lane->step % SPSA_LANES + 1, 'a' + side),
                            .address = address_at(request, versions[side])});
    lane->climb->playing++;
    lane->duel = duel_open(lane->climb->session->pool, &lane->match, lane->step * pairs, pairs,
                           on_end, lane);
}

static void tell_of_fault(Lane *lane, int side, const DuelResult *result) {
    Climb *climb = lane->climb;
    const Spsa *spsa = &climb->tuning->spsa;
    Vector version = spsa_version(spsa, lane->step, side);
    char *values = parameters_describe(&spsa->parameters, &version);
    free(lane->fault);
    lane->fault = string_format("with %s, %s", values, result->fault[side]);
    climb->observer->faulted(climb->observer->context, lane->step + 1, lane->fault);
    free(values);
}

static void take_results_in_order(Climb *climb) {
    Spsa *spsa = &climb->tuning->spsa;
    for (Lane *lane; !climb->error.kind &&
                     (lane = &climb->lanes[spsa->steps.count % SPSA_LANES])->has_result;) {
        bool is_empty = lane->result.wins[SIDE_PLUS] + lane->result.wins[SIDE_MINUS] == 0;
        lane->has_result = false;
        climb->empty_steps = is_empty ? climb->empty_steps + 1 : 0;
        spsa_record(spsa, lane->result);
        climb->observer->stepped(climb->observer->context, spsa);
        if (climb->empty_steps == LESSER(MOST_EMPTY_STEPS, climb->request->steps))
            error_set(&climb->error, ERROR_SYSTEM,
                      "neither version started in %d step%s running. Mend the bot, or narrow the "
                      "ranges. In the last, %s",
                      climb->empty_steps, plural(climb->empty_steps), lane->fault);
    }
}

static void start_steps(Climb *climb);

static void on_step_end(void *context, const DuelResult *result) {
    Lane *lane = context;
    Climb *climb = lane->climb;
    error_copy(&climb->error, &result->error);
    for (int side = 0; side < SIDES; side++)
        if (result->fault[side])
            tell_of_fault(lane, side, result);
    lane->result = (StepResult){{result->wins[SIDE_PLUS], result->wins[SIDE_MINUS]},
                                result->faults[SIDE_PLUS] + result->faults[SIDE_MINUS]};
    lane->has_result = true;
    close_duel(lane);
    take_results_in_order(climb);
    start_steps(climb);
}

static void start_steps(Climb *climb) {
    const Spsa *spsa = &climb->tuning->spsa;
    int end = LESSER(climb->request->steps, spsa->steps.count + SPSA_LANES);
    while (!climb->error.kind && climb->next_step < end && climb->playing < climb->most_playing) {
        Lane *lane = &climb->lanes[climb->next_step % SPSA_LANES];
        lane->step = climb->next_step++;
        Vector versions[SIDES] = {spsa_version(spsa, lane->step, SIDE_PLUS),
                                  spsa_version(spsa, lane->step, SIDE_MINUS)};
        open_duel(lane, versions, climb->request->settings.pairs, on_step_end);
    }
}

/* The gate needs two copies of the start to run, so a bot that cannot do that is refused now. */
static void on_trial_end(void *context, const DuelResult *result) {
    Lane *lane = context;
    Climb *climb = lane->climb;
    error_copy(&climb->error, &result->error);
    for (int side = 0; side < SIDES; side++)
        if (result->would_not_start[side])
            error_set(&climb->error, ERROR_SYSTEM, "with its starting values, %s",
                      result->fault[side]);
    close_duel(lane);
    start_steps(climb);
}

static void wind_up(Activity *activity) {
    Climb *climb = (Climb *)activity;
    for (Lane *lane = climb->lanes; lane < climb->lanes + SPSA_LANES; lane++)
        if (lane->duel)
            close_duel(lane);
    if (!climb->saving)
        session_leave(climb->session, activity);
}

static bool is_done(const Climb *climb) {
    return climb->tuning->spsa.steps.count == climb->request->steps;
}

static void on_tick(Activity *activity) {
    Climb *climb = (Climb *)activity;
    if (climb->error.kind || is_done(climb))
        wind_up(activity);
    else
        save_now_and_then(climb);
}

/* Steps side by side start fewer processes than copies within a step, so lanes are filled first. */
static void share_out_cores(Climb *climb) {
    const Tournament *settings = &climb->request->settings;
    int games = settings->concurrency ? settings->concurrency : machine_cores();
    climb->most_playing = LESSER(games, SPSA_LANES);
    for (int i = 0; i < SPSA_LANES; i++) {
        Lane *lane = &climb->lanes[i];
        int share = GREATER((games + i) / SPSA_LANES, 1);
        *lane = (Lane){climb, *settings};
        lane->match.openings = climb->openings;
        lane->match.instances = LESSER(share, LESSER(SEATS * settings->pairs, MAX_INSTANCES));
        lane->match.concurrency = settings->concurrency ? lane->match.instances : 0;
    }
}

static bool play_steps(Climb *climb, Error *error) {
    Session *session = climb->session;
    Vector start = parameters_start(&climb->request->parameters);
    share_out_cores(climb);
    /* The pool would tell of every restart, and values that crash the bot may cause thousands. */
    NoticeHandler *notice = session->options.observer.notice;
    session->options.observer.notice = NULL;
    session_start(session, &climb->request->settings);
    session_join(session, &climb->activity);
    open_duel(climb->lanes, (Vector[SIDES]){start, start}, 0, on_trial_end);
    session_wait(session);
    session->options.observer.notice = notice;
    error_copy(error, &climb->error);
    /* The last save. Empty steps stand if they are only how a complete run happened to end. */
    bool is_complete = is_done(climb) && !error->kind;
    climb->empty_steps = is_complete ? 0 : climb->empty_steps;
    char *text = write_checkpoint(climb);
    if (steps_to_keep(climb) > climb->saved_steps)
        file_replace_text(climb->request->checkpoint, text, error);
    free(text);
    return is_complete && !error->kind && !session_is_interrupted(session);
}

static bool climb_under_lock(Climb *climb, Error *error) {
    if (!load(climb, error) || !session_prepare(climb->session, &climb->request->settings, error) ||
        !session_open_store(climb->session, STORE_CREATE, error))
        return false;
    climb->observer->began(climb->observer->context, &climb->tuning->spsa);
    return is_done(climb) || play_steps(climb, error);
}

bool tune_bot(Session *session, const BotTuningRequest *request, const BotTuningObserver *observer,
              BotTuning *tuning, Error *error) {
    const Tournament *settings = &request->settings;
    *tuning = (BotTuning){spsa_begin(&request->parameters, settings->seed),
                          hash_number((uint64_t)clock_calendar(), (uint64_t)getpid())};
    if (settings->openings.count < 2)
        return REFUSE(error, "it takes two openings or more, since half are kept for the gate");
    int lock = tune_file_lock(request->checkpoint, request->checkpoint, error);
    if (lock < 0)
        return false;
    Climb climb = {{on_tick, wind_up},
                   session,
                   request,
                   observer,
                   tuning,
                   .openings = half_of(&settings->openings, HALF_FOR_STEPS, MAX_PAIRS),
                   .settings = describe_settings(request)};
    bool is_complete = climb_under_lock(&climb, error);
    tune_file_unlock(request->checkpoint, lock);
    for (int i = 0; i < SPSA_LANES; i++)
        free(climb.lanes[i].fault);
    error_clear(&climb.error);
    error_clear(&climb.save_error);
    openings_free(&climb.openings);
    free(climb.settings);
    return is_complete;
}

/* The gate. */

/* By this name a later run finds it again. Another question, or more steps, make another gate. */
static char *name_gate(const BotTuningRequest *request, const BotTuning *tuning) {
    const Sprt *sprt = &request->rules.sprt;
    char *question = string_format("%d %g %g %g %g %d", request->steps, sprt->elo0, sprt->elo1,
                                   sprt->alpha, sprt->beta, request->rules.strict);
    char *name = string_format("tune-%08x", (unsigned)hash_string(tuning->run, question));
    free(question);
    return name;
}

/* The version is made from the run too, since the bot's code may change between two runs. */
static Entrant version_at(const BotTuningRequest *request, const BotTuning *tuning,
                          const char *label, Vector point) {
    const Entrant *pattern = pattern_of(request);
    char *address = address_at(request, point);
    unsigned hash = (unsigned)hash_string(tuning->run, address) & SHORT_HASH;
    char *stem =
        pattern->version ? unicode_shorten(pattern->version, NAME_LIMIT_CHARACTERS / 2) : NULL;
    char *version = string_format("%s%s%s-%06x", stem ? stem : "", stem ? "-" : "", label, hash);
    free(stem);
    return (Entrant){.name = string_copy(pattern->name), .version = version, .address = address};
}

static void plan_gate(const BotTuningRequest *request, const BotTuning *tuning, Tournament *gate) {
    const Tournament *settings = &request->settings;
    *gate = *settings;
    gate->name = name_gate(request, tuning);
    gate->directory = string_copy(settings->directory);
    gate->opening_source = string_format("half of %s", settings->opening_source);
    gate->openings = half_of(&settings->openings, HALF_FOR_GATE,
                             GREATER(request->rules.max_pairs, request->budget.max_pairs));
    gate->entrants = (Entrants){0};
    Entrant tuned = version_at(request, tuning, "tuned", spsa_estimate(&tuning->spsa));
    Entrant start = version_at(request, tuning, "start", parameters_start(&request->parameters));
    start.lineage = start.name;
    start.name = string_format("%s#2", start.lineage);
    LIST_PUSH(&gate->entrants, tuned);
    LIST_PUSH(&gate->entrants, start);
}

bool tune_bot_gate(Session *session, const BotTuningRequest *request, const BotTuning *tuning,
                   Outcome *outcome, Error *error) {
    char *name = name_gate(request, tuning);
    ResumeRequest again = {name, request->adjustments, request->budget, .must_be_gate = true};
    again.adjustments.directory = request->settings.directory;
    int64_t id = 0;
    bool is_complete = false;
    *outcome = (Outcome){0};
    tournaments_find_if_any(session->store, name, &id, error);
    if (id) {
        is_complete = resume(session, &again, outcome, error);
    } else if (!error->kind) {
        plan_gate(request, tuning, &outcome->tournament);
        is_complete = gate_run(session, &outcome->tournament, request->rules, request->budget,
                               &outcome->gate, error);
    }
    free(name);
    return is_complete;
}
