/* A conformance test of one bot: the games to play against it, and what they showed. */
#pragma once

#include "referee/formats/tournament.h"
#include "referee/game/game.h"

typedef enum { GRADE_SKIPPED, GRADE_OK, GRADE_WARNING, GRADE_FAILED } Grade;

typedef struct {
    const char *title;
    Grade grade;
    char *detail;      /* may be NULL */
    const char *cause; /* the likely one; NULL unless something went wrong */
    /* The game that went wrong, and the one before it if that may have played a part. */
    const GameRecord *game, *earlier;
} CheckResult;

enum { EXAM_CHECKS = 11 };

/* Release with exam_free(). */
typedef struct {
    int bot, partner; /* entrants' numbers */
    CheckResult results[EXAM_CHECKS];
    LIST(GameRecord *) games; /* one that was cut short has no detail */
    int step, steps_repeated;
    int series; /* counts runs of games that must all go to one replica */
    bool was_cornered, is_over;
    int timeouts, replies;
    Micros total_reply, slowest_reply, cornering_time;
} Exam;

Exam exam_begin(int bot, int partner);
/* Deals the next game. The exam must not be over. */
GameRecord exam_deal(const Exam *exam, const Tournament *tournament);
/* Asked on the partner's turns: has this game shown what it can? */
bool exam_has_seen_enough(const Exam *exam, const GameRecord *record);
/* Grades a game and takes ownership of it. `state` is GAME_ASK if the game was cut short. */
void exam_mark(Exam *exam, GameRecord *record, GameState state, int timeout_ms);
/* Ends the exam of a bot that will not start, or not again after a crash. Copies `why`. */
void exam_fail_to_start(Exam *exam, const char *why, int timeout_ms);
/* The worst of its results. */
Grade exam_grade(const Exam *exam);
double exam_mean_reply_ms(const Exam *exam);
const char *grade_name(Grade grade);
void exam_free(Exam *exam);
