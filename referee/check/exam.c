/*
 * An exam is a fixed script of games, STEPS. Each step tests one topic, and each topic has one
 * result, which is the worst that its games earned. When a game ends in a fault, the likely cause
 * is taken from the reply if that shows it, and otherwise from the topic. Steps that an earlier
 * failure would spoil are skipped. Nothing here does I/O: the caller plays each game and hands back
 * its record.
 */
#include "referee/check/exam.h"

#include "referee/check/diagnosis.h"

#include <assert.h>

/* A slow bot's games are cut short, so that the check still takes seconds. */
#define TIME_FOR_A_GAME SECONDS(1)
#define TIME_FOR_CORNERING SECONDS(5)

enum { FEWEST_PLIES = 4, PLIES_BEFORE_RESTART = 10, CORNERING_GAMES = 12, MOST_TIMEOUTS = 2 };

typedef enum {
    PING,
    FIRST_SEAT,
    SECOND_SEAT,
    SWAPPED,
    TWO_DIGITS,
    LARGEST,
    SMALL_AFTER_LARGE,
    RESTART,
    CORNERED,
    OFF_CORNER,
    LATENCY
} Topic;

static const struct {
    const char *title, *cause;
} TOPICS[EXAM_CHECKS] = {
    [PING] = {"answers /ping", "it is not running, or not on this host and port. To be reached "
                               "from another machine it must listen on 0.0.0.0"},
    [FIRST_SEAT] = {"moves first on 8x8", "its first /play carries the opponent's start square, "
                                          "which is not a move; and squares count from 1|1"},
    [SECOND_SEAT] = {"moves second on 8x8",
                     "it assumes that it starts on 1|1, or that the first /play carries no move"},
    [SWAPPED] = {"plays with the corners swapped",
                 "it assumes that the king on 1|1 moves first. Read y and o from /start"},
    [TWO_DIGITS] = {"reads two-digit squares",
                    "it reads one digit of each coordinate or of g, or assumes 8x8. Split at the "
                    "bar, which arrives as %7C"},
    [LARGEST] = {"plays 15x15 from both seats",
                 "its board is too small for 15x15, or it misreads two-digit squares"},
    [SMALL_AFTER_LARGE] =
        {"plays a small board after a large one",
         "it keeps the larger board's size or squares. /start must make a new board"},
    [RESTART] = {"starts afresh in mid-game",
                 "it keeps state from the game before. Nothing announces the end of a game, so "
                 "/start must reset everything"},
    [CORNERED] = {"moves when cornered", NULL},
    [OFF_CORNER] = {"starts off the corners",
                    "it only knows corner starts. That is enough for the official openings, but "
                    "not for random openings, which a gate uses"},
    [LATENCY] = {"replies well within the limit",
                 "it thinks for too long. Budget by the Kings-Timeout-Ms header, and leave room "
                 "for a busy machine and network"},
};

typedef struct {
    Topic topic;
    Seat seat; /* the bot's */
    int size;
    Point first, second;
    bool is_abandoned;
    bool follows_on; /* it looks for state left from the previous game, which had the same seat */
} Step;

static const Step STEPS[] = {
    {FIRST_SEAT, SEAT_FIRST, 8, {1, 1}, {8, 8}},
    {RESTART, SEAT_FIRST, 8, {1, 1}, {8, 8}, .follows_on = true, .is_abandoned = true},
    {RESTART, SEAT_FIRST, 8, {1, 1}, {8, 8}, .follows_on = true},
    {SECOND_SEAT, SEAT_SECOND, 8, {1, 1}, {8, 8}},
    {SWAPPED, SEAT_FIRST, 8, {8, 8}, {1, 1}},
    {SWAPPED, SEAT_SECOND, 8, {8, 8}, {1, 1}},
    {CORNERED, SEAT_SECOND, 8, {1, 1}, {8, 8}},
    {TWO_DIGITS, SEAT_SECOND, 11, {1, 1}, {11, 11}},
    {TWO_DIGITS, SEAT_FIRST, 11, {1, 1}, {11, 11}},
    {LARGEST, SEAT_FIRST, 15, {1, 1}, {15, 15}},
    {LARGEST, SEAT_SECOND, 15, {1, 1}, {15, 15}},
    {SMALL_AFTER_LARGE, SEAT_SECOND, 8, {1, 1}, {8, 8}, .follows_on = true},
    {OFF_CORNER, SEAT_FIRST, 8, {4, 6}, {7, 2}},
    {OFF_CORNER, SEAT_SECOND, 9, {8, 5}, {2, 7}},
};

const char *grade_name(Grade grade) {
    static const char *const NAMES[] = {[GRADE_SKIPPED] = "skipped",
                                        [GRADE_OK] = "ok",
                                        [GRADE_WARNING] = "warning",
                                        [GRADE_FAILED] = "failed"};
    return NAMES[grade];
}

Exam exam_begin(int bot, int partner) {
    Exam exam = {.bot = bot, .partner = partner};
    for (int topic = 0; topic < EXAM_CHECKS; topic++)
        exam.results[topic].title = TOPICS[topic].title;
    return exam;
}

GameRecord exam_deal(const Exam *exam, const Tournament *tournament) {
    assert(!exam->is_over);
    const Step *step = &STEPS[exam->step];
    Fixture fixture = {.round = 1, .pair = exam->games.count};
    fixture.players[step->seat] = exam->bot;
    fixture.players[seat_other(step->seat)] = exam->partner;
    GameRecord record = tournament_deal(tournament, fixture);
    record.opening = (Opening){
        (uint8_t)step->size,
        {square_at(step->first.x, step->first.y), square_at(step->second.x, step->second.y)}};
    return record;
}

bool exam_has_seen_enough(const Exam *exam, const GameRecord *record) {
    const Step *step = &STEPS[exam->step];
    Micros allowed =
        step->topic == CORNERED ? TIME_FOR_CORNERING - exam->cornering_time : TIME_FOR_A_GAME;
    return (step->is_abandoned && record->plies >= PLIES_BEFORE_RESTART) ||
           (record->plies >= FEWEST_PLIES &&
            record_reply_times(record, step->seat).total > allowed);
}

/* A topic keeps its worst result, and the first among equals. Takes ownership of the detail. */
static void record_result(Exam *exam, Topic topic, CheckResult result) {
    CheckResult *kept = &exam->results[topic];
    if (result.grade < kept->grade || (result.grade == kept->grade && kept->detail)) {
        free(result.detail);
        return;
    }
    free(kept->detail);
    result.title = kept->title;
    *kept = result;
}

static void measure_reply(Exam *exam, Micros waited) {
    exam->replies++;
    exam->total_reply += waited;
    exam->slowest_reply = GREATER(exam->slowest_reply, waited);
}

static void measure_moves(Exam *exam, const GameRecord *record, Seat seat) {
    Position position = position_start(record->opening);
    for (int i = 0; i < record->plies; i++) {
        if (position_turn(&position) == seat) {
            exam->was_cornered |= diagnosis_is_cornered(&position);
            measure_reply(exam, record->reply_micros[i]);
        }
        position = position_after(position, record->moves[i]);
    }
    if (record_timed_out(record, seat) && record->evidence.ply > 0)
        measure_reply(exam, record->evidence.waited);
}

static bool has_failed(const Exam *exam, Topic topic) {
    return exam->results[topic].grade == GRADE_FAILED;
}

static const char *likely_cause(const Exam *exam, Topic topic, const GameRecord *record) {
    const char *cause = diagnosis_of_reply(record);
    if (cause && (topic != OFF_CORNER || record->reason == REASON_TIMEOUT))
        return cause;
    if (topic == PING && exam->results[PING].grade == GRADE_OK)
        return "it answered at first, so it has since crashed or exited; see its log";
    if ((topic == TWO_DIGITS || topic == LARGEST) && (cause = diagnosis_of_misreading(record)))
        return cause;
    bool has_read_start = exam->results[TWO_DIGITS].grade == GRADE_OK;
    if (topic == TWO_DIGITS && (cause = diagnosis_of_first_digits(record, has_read_start)))
        return cause;
    /* Blame the topic only if the bot has passed the basic game, which lacks that difficulty. */
    bool is_general = topic == FIRST_SEAT ? record->evidence.ply != 1
                                          : topic == CORNERED || has_failed(exam, FIRST_SEAT);
    return is_general && topic != PING ? diagnosis_of_play(record) : TOPICS[topic].cause;
}

/* Being cornered explains a fault, unless the bot copes with that elsewhere and this game gives
 * another reason. */
static bool is_from_cornering(const Exam *exam, Topic topic, const GameRecord *record) {
    Position position = record_position(record, record->plies);
    if (record->evidence.ply == 0 || record->reason == REASON_TIMEOUT ||
        !diagnosis_is_cornered(&position))
        return false;
    return has_failed(exam, CORNERED) ||
           (topic != OFF_CORNER && !(exam->was_cornered && diagnosis_of_misreading(record)));
}

static void mark_fault(Exam *exam, Topic topic, const GameRecord *record) {
    if (is_from_cornering(exam, topic, record))
        topic = CORNERED;
    bool follows_on = topic == STEPS[exam->step].topic && STEPS[exam->step].follows_on;
    const char *cause = likely_cause(exam, topic, record);
    /* If it cannot make its first move from either seat, both failures have the same cause. */
    CheckResult *first = &exam->results[FIRST_SEAT];
    if (topic == SECOND_SEAT && record->evidence.ply == 2 &&
        first->cause == TOPICS[FIRST_SEAT].cause && first->game->reason == record->reason)
        first->cause = cause;
    exam->timeouts += record->reason == REASON_TIMEOUT;
    record_result(
        exam, topic,
        (CheckResult){
            .grade = topic == OFF_CORNER ? GRADE_WARNING : GRADE_FAILED,
            .detail = string_format("%s: %s", reason_name(record->reason), record->detail),
            .cause = cause,
            .game = record,
            .earlier = follows_on ? exam->games.items[exam->games.count - 2] : NULL,
        });
}

/* A bot that forgets any square forgets two-digit ones too, and that is then no misreading. */
static void reconsider_misreadings(Exam *exam) {
    const char *lost_track = NULL;
    FOR_EACH (GameRecord *, game, &exam->games)
        lost_track = lost_track ? lost_track : diagnosis_of_lost_track(*game);
    for (Topic topic = TWO_DIGITS; lost_track && topic <= LARGEST; topic++) {
        CheckResult *result = &exam->results[topic];
        if (result->game && diagnosis_of_misreading(result->game))
            result->cause = lost_track;
    }
}

static void conclude(Exam *exam, int timeout_ms) {
    exam->is_over = true;
    reconsider_misreadings(exam);
    if (exam->was_cornered)
        record_result(exam, CORNERED, (CheckResult){.grade = GRADE_OK});
    else if (exam->cornering_time > 0)
        record_result(
            exam, CORNERED,
            (CheckResult){.grade = GRADE_SKIPPED,
                          .detail = string_copy("it could not be cornered in the time allowed")});
    if (exam->replies == 0)
        return;
    bool is_close = exam->timeouts > 0 || 2 * exam->slowest_reply > MILLISECONDS(timeout_ms);
    record_result(
        exam, LATENCY,
        (CheckResult){
            .grade = is_close ? GRADE_WARNING : GRADE_OK,
            .detail = string_format("%.1f ms on average and %.1f ms at most, of %d ms%s",
                                    exam_mean_reply_ms(exam), (double)exam->slowest_reply / 1000,
                                    timeout_ms, exam->timeouts > 0 ? ", and it timed out" : ""),
            .cause = is_close ? TOPICS[LATENCY].cause : NULL,
        });
}

/* Cornering cannot be forced, so that step is repeated until it happens. */
static bool needs_another_try(const Exam *exam) {
    return STEPS[exam->step].topic == CORNERED && !exam->was_cornered &&
           !has_failed(exam, CORNERED) && exam->cornering_time < TIME_FOR_CORNERING &&
           exam->steps_repeated + 1 < CORNERING_GAMES;
}

/* Some bugs would make later games fail too, and those failures would be misdiagnosed. */
static bool is_worth_playing(const Exam *exam, const Step *step) {
    if (has_failed(exam, FIRST_SEAT) && (step->topic != SECOND_SEAT || exam->timeouts > 0))
        return false;
    return exam->timeouts < MOST_TIMEOUTS && !has_failed(exam, PING) &&
           !has_failed(exam, SECOND_SEAT) && !has_failed(exam, RESTART) &&
           !has_failed(exam, SMALL_AFTER_LARGE);
}

static void next_step(Exam *exam, int timeout_ms) {
    if (needs_another_try(exam))
        exam->steps_repeated++;
    else
        exam->step++;
    while (exam->step < (int)COUNT_OF(STEPS) && !is_worth_playing(exam, &STEPS[exam->step]))
        exam->step++;
    if (exam->step == COUNT_OF(STEPS))
        conclude(exam, timeout_ms);
    else
        exam->series += !STEPS[exam->step].follows_on;
}

void exam_mark(Exam *exam, GameRecord *record, GameState state, int timeout_ms) {
    assert(!exam->is_over);
    const Step *step = &STEPS[exam->step];
    GameRecord *kept = NEW(GameRecord);
    *kept = *record;
    *record = (GameRecord){0};
    LIST_PUSH(&exam->games, kept);
    measure_moves(exam, kept, step->seat);
    if (step->topic == CORNERED)
        exam->cornering_time += record_reply_times(kept, step->seat).total;
    if (state == GAME_NO_SHOW) {
        /* If an off-corner start crashed the bot, its absence now is part of that warning. */
        if (exam->results[OFF_CORNER].grade != GRADE_WARNING)
            mark_fault(exam, PING, kept);
        kept->reason = REASON_ABSENT;
    } else {
        record_result(exam, PING, (CheckResult){.grade = GRADE_OK});
        if (state == GAME_OVER && reason_is_fault(kept->reason))
            mark_fault(exam, step->topic, kept);
        else if (step->topic != CORNERED)
            record_result(exam, step->topic, (CheckResult){.grade = GRADE_OK});
    }
    next_step(exam, timeout_ms);
}

void exam_fail_to_start(Exam *exam, const char *why, int timeout_ms) {
    assert(!exam->is_over);
    record_result(exam, PING, (CheckResult){.grade = GRADE_FAILED, .detail = string_copy(why)});
    conclude(exam, timeout_ms);
}

Grade exam_grade(const Exam *exam) {
    Grade worst = GRADE_SKIPPED;
    for (int topic = 0; topic < EXAM_CHECKS; topic++)
        worst = GREATER(worst, exam->results[topic].grade);
    return worst;
}

double exam_mean_reply_ms(const Exam *exam) {
    return exam->replies > 0 ? (double)exam->total_reply / 1000 / exam->replies : 0;
}

void exam_free(Exam *exam) {
    for (int topic = 0; topic < EXAM_CHECKS; topic++)
        free(exam->results[topic].detail);
    FOR_EACH (GameRecord *, game, &exam->games) {
        record_free(*game);
        free(*game);
    }
    free(exam->games.items);
}
