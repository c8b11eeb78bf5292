/* Games that count in no standings: a single one, and the exams that check bots. */
#pragma once

#include "app/play.h"
#include "referee/check/exam.h"

/* These give false after an error or an interrupt. */

/* Plays the tournament's first entrant against its second, and sets the stored game's id. */
bool play_one_game(Session *session, Tournament *tournament, int64_t *id, Error *error);

/* A stored game's opening and its first `plies` moves, which must not end it. */
bool stored_line(Session *session, int64_t id, int plies, Line *line, Error *error);

/* Release with exams_free(). */
typedef LIST(Exam) Exams;

/* Adds an exam for each entrant. The sparring partner joins the tournament, as its last entrant. */
bool check_bots(Session *session, Tournament *tournament, Exams *exams, Error *error);
void exams_free(Exams *exams);

/* The steps of check_bots(), for a session that has other things to do meanwhile. The tournament is
 * stored after the first. Of the hooks, only `ended` is called. */
void check_prepare(Tournament *tournament, Exams *exams);
void check_start(Session *session, const Tournament *tournament, Exams *exams,
                 const PlayHooks *hooks, PlayResult *result);
bool check_save_games(Store *store, const Tournament *tournament, const Exams *exams, Error *error);
